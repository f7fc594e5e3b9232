"""The scout goes from first sight to certainty."""

import io
import itertools
import json

import numpy as np
import pandas as pd
import pytest

import pokeclass
from pokeclass.battles.advice import unseen_abilities
from pokeclass.battles.scout import Scout, shipped_scout
from pokeclass.battles.scouting import scouted
from pokeclass.game.loading import load
from pokeclass.game.schema import DexSource
from tests.benchmarks import battles
from tests.helpers import GAME, SAMUROTT, bundled, near, readme_figures, saved

TYPINGS = [
    sorted(set(pair)) for pair in itertools.combinations_with_replacement(list(GAME.types), 2)
]


@pytest.fixture(scope="module")
def later():
    dex = load(DexSource("national"), ["id", "moves", "abilities"])
    return dex.take(dex["id"] >= 400)


def one(**seen):
    (prediction,) = pokeclass.scout(**seen).predictions
    return prediction


def chances(prediction):
    return {"/".join(sorted(t.types)): t.probability for t in prediction.typings}


def result(attack, typing):
    times = np.prod([GAME.chart[attack][name] for name in typing])
    return (
        "none" if times == 0 else "resisted" if times < 1 else "normal" if times == 1 else "super"
    )


def test_targets_and_the_readme_s_figures(early_scout, later):
    start = battles.at_first_sight(early_scout, later, 4)
    _, three, five = battles.after_probes(early_scout, later, 4).values()
    assert start["exact typing"] >= 0.30
    assert start["super effective"] >= 0.72
    assert start["first type"] >= 0.562
    assert three["exact typing"] >= 0.78
    assert five["exact typing"] >= 0.96
    assert max(f["calibration error"] for f in (start, three, five)) <= 0.07
    shown = readme_figures()
    assert shown["The whole typing, from four moves seen"] == [near(start["exact typing"])]
    assert shown["The same, after three probing attacks"] == [near(three["exact typing"])]


@pytest.mark.parametrize("moves", [1, 2, 8])
def test_few_moves_and_many_are_trusted_as_far_as_they_deserve(early_scout, later, moves):
    assert battles.at_first_sight(early_scout, later, moves, seeds=2)["calibration error"] <= 0.06


def test_a_competitive_set(early_scout, later):
    found = battles.at_first_sight(early_scout, later, None, seeds=3)
    assert found["top 3"] >= 0.54
    assert found["super effective"] >= 0.76


def test_split_holds_later_pokemon_out(early_scout):
    dex = load(DexSource("national"), ["moves"])
    rows = dex.take(np.isin(dex["name"], ["Squirtle", "Dragapult"]))
    assert [p.in_training_set for p in scouted(early_scout, rows, None).predictions] == [
        True,
        False,
    ]


def test_shipped_scout_is_what_training_gives(later):
    refitted = Scout.train(DexSource("national"))
    _, seen = battles.set_sightings(later, seed=0)
    for rows in (seen, later, later.with_columns(moves=later["taught_moves"])):
        ours, theirs = (scout.typings(rows).ordered for scout in (refitted, shipped_scout()))
        np.testing.assert_allclose(ours, theirs, atol=5e-3)
    plain = [json.loads(json.dumps(scout.to_document())) for scout in (refitted, shipped_scout())]
    assert plain[0]["marks"] == plain[1]["marks"]
    assert plain[0]["ranges"] == plain[1]["ranges"]
    for name, rates in refitted.ability_rates.items():
        np.testing.assert_allclose(rates, shipped_scout().ability_rates[name])


def test_hits_alone_find_every_typing_even_against_misleading_moves():
    hits = ["|".join(f"{a}={result(a, typing)}" for a in list(GAME.types)) for typing in TYPINGS]
    for moves in ("", "Ember|Flamethrower|Fire Spin|Inferno"):
        answers = pokeclass.scout(file=pd.DataFrame({"Hits": hits, "Moves": moves})).predictions
        assert [sorted(answer.typing) for answer in answers] == TYPINGS
        assert {answer.next_probe for answer in answers} == {None}


def test_a_hit_is_bayes_rule():
    before = one(moves="surf,rock slide,mud shot", ability="torrent")
    after = one(moves="surf,rock slide,mud shot", ability="torrent", hits={"grass": 4})
    assert all(
        np.prod([GAME.chart["Grass"][t] for t in k.split("/")]) == 4
        for k, p in chances(after).items()
        if p
    )
    ratio = chances(after)["Ground/Water"] / chances(after)["Rock/Water"]
    assert ratio == pytest.approx(chances(before)["Ground/Water"] / chances(before)["Rock/Water"])
    assert sum(after.probabilities.values()) == pytest.approx(1)


def test_no_effect_leaves_room_for_an_ability_unless_one_was_seen():
    def flying(**seen):
        typings = one(moves="shadow ball,hex", hits={"ground": "none"}, **seen).typings
        return sum(t.probability for t in typings if "Flying" in t.types) / sum(
            t.probability for t in typings
        )

    assert flying(ability="pressure") == pytest.approx(1)
    assert flying(ability="levitate") < flying() < 0.9
    explained = one(moves="hex", ability="levitate", hits={"ground": "none"})
    assert chances(explained) == pytest.approx(chances(one(moves="hex", ability="levitate")))


def test_bits_of_the_next_probe_by_hand():
    seen = {"ability": "pressure", "hits": {"rock": 4, "ground": "none"}}
    answer = one(**seen)
    assert {k for k, p in chances(answer).items() if p} == {
        "Fire/Flying",
        "Flying/Ice",
        "Bug/Flying",
    }

    def bits(attack):
        shares = pd.Series(chances(answer)).groupby(lambda k: result(attack, k.split("/"))).sum()
        return -sum(p * np.log2(p) for p in shares if p)

    assert answer.next_probe.bits == pytest.approx(max(map(bits, list(GAME.types))))
    assert answer.next_probe.bits == pytest.approx(bits(answer.next_probe.type))
    mine = one(**seen, my_moves="tackle,surf").next_probe
    assert (mine.move, mine.type, mine.bits) == ("Surf", "Water", pytest.approx(bits("Water")))
    assert one(**seen, my_moves="tackle").next_probe is None
    water = next(attack for attack in answer.attacks if attack.type == "Water")
    fire = chances(answer)["Fire/Flying"]
    assert (water.super_effective, water.expected_multiplier) == pytest.approx((fire, 1 + fire))


@pytest.mark.parametrize(
    ("options", "named", "innocent"),
    [
        (
            "--hit fire=super --hit ice=normal --hit fire=resisted",
            "Fire=super, Fire=resisted",
            "Ice",
        ),
        ("--hit normal=super --hit fire=normal", "Normal=super", "Fire"),
        ("--ability levitate --hit ground=super", "with Levitate gives Ground=super", "all of"),
        ("--hit 'tera blast=super'", "type of Tera Blast varies", "Normal"),
        ("--hit growl=normal", "no damage", "typing"),
        ("--hit fier=super", "Did you mean Fire", "typing"),
        ("--hit fire=7", "No typing gives Fire=7", "ATTACK"),
        ("--hit fire", "ATTACK=RESULT", "typing"),
        ("--my-move serf", "Did you mean Surf", "typing"),
    ],
)
def test_impossible_or_unreadable_hits_are_named(cli, options, named, innocent):
    done = cli(f"scout {options}")
    assert done.refused(named)
    assert innocent not in done.err


def test_a_wrong_hit_in_a_file_is_placed(cli, write):
    write("Name,Hits\nA,fire=super\nB,fire=2|fire=1\n")
    assert cli("scout --file rows.csv").refused("line 3 (B)", "Fire=2, Fire=1")


@pytest.mark.parametrize("written", ["FIRE = x1/2", "fire=0,5", "feu=.5", "ember=0.5"])
def test_ways_to_write_a_hit(written):
    assert one(hits=written, ability="blaze") == one(hits={"fire": 0.5}, ability="blaze")


def test_warning_that_the_best_attack_may_fail(cli):
    line = "scout --move thunderbolt --move discharge"
    assert "Ground is best on average, but its chance of no effect is" in cli(line).err
    assert "no effect" not in cli(line, "--hit", "ground=super").err


@pytest.mark.parametrize(
    "seen",
    [
        {"stats": "50,60,230,20,200,10"},
        {"height": 9},
        {"weight": 400},
        {"color": "green"},
        {"egg_groups": "bug"},
        {"ability": "blaze"},
    ],
)
@pytest.mark.parametrize("moves", ["tackle", ()])
def test_every_option_counts_as_evidence(seen, moves):
    before = one(moves=moves, my_moves="tackle").probabilities
    after = one(moves=moves, **seen).probabilities
    assert sum(abs(after[name] - before[name]) for name in before) > 0.05


def test_options_and_file_agree(cli, write):
    options = f"--move surf --move 'ice beam' --ability torrent --stats {SAMUROTT} --color blue"
    more = "--height 1.5 --weight 90 --egg-group field --hit fire=resisted --hit grass=2"
    (typed,) = cli(f"scout {options} {more} --json").json
    header = "Moves,Abilities,HP,Atk,Def,SpA,SpD,Spe,Color,Height,Weight,Egg Groups,Hits"
    row = f"Surf|Ice Beam,Torrent,{SAMUROTT},Blue,1.5,90,Field,fire=resisted|grass=2"
    write(f"{header}\n{row}\nEmber{',' * 12}\n")
    first, second = cli("scout --file rows.csv --json").json
    assert first["probabilities"] == pytest.approx(typed["probabilities"])
    assert (typed["typing"], second["predicted"]) == (["Water"], "Fire")


def test_a_known_typing_ranks_my_moves_exactly():
    zapdos = pd.DataFrame({"Type": ["Electric/Flying"], "Moves": ["Thunderbolt"]})
    assert [m.move for m in one(file=zapdos, my_moves="earthquake,tackle").my_moves] == [
        "Tackle",
        "Earthquake",
    ]


def test_an_ability_that_the_hits_need_is_named(cli):
    assert "explains these hits: Wonder Guard." in cli("scout --hit fire=none --hit water=none").err
    assert "explains" not in cli("scout --hit ground=none").err


def test_nothing_usable_is_said(cli):
    notes = cli("scout --move serf").err
    assert "did you mean Surf" in notes
    assert "priors alone" in notes


def test_a_move_of_varying_type_does_not_point_to_normal():
    assert (
        one(moves="tera blast").probabilities["Normal"]
        < one(moves="hyper voice").probabilities["Normal"] / 2
    )


def test_own_data_with_own_types(cli):
    names = {"Water": "Tide", "Fire": "Cinder", "Grass": "Moss"}
    dex = bundled().query("`Type 1` in @names").iloc[::4].assign(**{"Type 2": ""})
    path = saved(dex.replace({"Type 1": names}))
    (answer,) = cli("scout --move ember --json --data", path).json
    assert (answer["typing"], "attacks" in answer) == (["Cinder"], False)
    assert cli("scout --hit fire=super --data", path).refused("type chart")


def test_an_exact_hit_counts_an_ability_that_only_weakens():
    # Water takes half of Fire, and Thick Fat halves that again.
    assert one(moves="surf,aqua jet", ability="thick fat", hits={"fire": 0.25}).typing == ["Water"]
    assert not chances(one(moves="surf", ability="torrent", hits={"fire": 0.25})).get("Water")


def test_an_ability_s_rate_is_the_mean_of_both_types():
    _, shares = unseen_abilities({"Levitate": np.array([0.4, 0.1])}, 2)
    # The typings are the first type, both types, and the second type.
    np.testing.assert_allclose(shares, [[0.4, 0.25, 0.1], [0.6, 0.75, 0.9]])


def test_an_ability_counts_for_a_row_s_second_type_too():
    rows = load(DexSource("national"), ["abilities", "moves"])
    rows = rows.take(np.isin(rows["name"], ["Rotom", "Pikachu", "Charmander"]))
    scout = Scout.fit(rows, ["Fire", "Electric", "Ghost"])
    # Rotom, which is Electric/Ghost, has Levitate. Each type starts from five rows at 1.1%.
    np.testing.assert_allclose(
        scout.ability_rates["Levitate"][:3], [0.055 / 6, 1.055 / 7, 1.055 / 6]
    )


def test_csv_names_the_best_move_and_not_the_worst(cli, write):
    write("Name,Moves\nA,Ember|Flamethrower\nB,Surf|Water Gun\n")
    mine = "--my-move ember --my-move 'water gun' --my-move 'vine whip' --format csv"
    for line in ("scout --file rows.csv", "matchup charmander squirtle"):
        table = pd.read_csv(io.StringIO(cli(f"{line} {mine}").out))
        assert table["best_move"].tolist() == ["Water Gun", "Vine Whip"]


@pytest.mark.parametrize("output", ["csv", "json", "table"])
def test_a_note_of_a_late_block_is_shown(cli, write, output):
    write("Moves,Abilities\n" + "Surf,Torrent\n" * 1500 + "Surf,Multiscale\n")
    assert cli("scout --file rows.csv --format", output).err.count("Multiscale halves") == 1
