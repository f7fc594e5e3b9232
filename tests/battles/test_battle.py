"""A battle goes line by line, and tells a species from its individuals."""

import json
import re
from pathlib import Path

import pytest

import pokeclass
from pokeclass.battles import evidence
from pokeclass.battles.scout import Scout
from tests.battles.helpers import after, belief, last_turn, no_effect
from tests.game.folders import files, written


def test_beliefs_equal_the_scout_s(cli):
    lines = "foe Boss\nsaw hydro pump\nsaw hex\nmine surf, hyper voice\nmy-ability pixilate\n"
    lines += "item leftovers\nhit fighting=normal\nability pressure\n"
    last = json.loads(cli("battle --json", stdin=lines).out.splitlines()[-1])
    options = (
        "--move 'hydro pump' --move hex --my-move surf --my-move 'hyper voice' --item leftovers"
    )
    more = "--my-ability pixilate --hit fighting=normal --ability pressure"
    (scouted,) = cli(f"scout {options} {more} --json").json
    assert last == scouted | {"foe": "Boss", "name": "Boss"}


def test_each_opponent_is_remembered_and_undo_takes_a_line_back():
    first = "foe one", "saw ember", "hit rock=4"
    assert after(*first, "foe two", "saw surf", "foe ONE") == after(*first)
    assert after(*first, "foe two", "saw surf").typing == ["Water"]
    assert after(*first, "foe two", "saw surf", "undo", "undo", "undo") == after(*first[:2])


def test_a_name_gives_the_typing_unless_types_are_random():
    assert belief(after("foe zapdos"))["Electric/Flying"] == 1
    assert after("foe zapdos", "hit ground=super", random_types=True).actual is None
    with pytest.raises(pokeclass.PokeclassError, match="cannot give Ground=super"):
        after("foe zapdos", "hit ground=super")


def test_a_hit_proves_a_known_species_ability(cli, write):
    lines = "mine earthquake, surf", "foe bronzong"
    assert [after(*lines, f"hit earthquake={r}").best_move for r in ("super", "none")] == [
        "Earthquake",
        "Surf",
    ]
    assert after("foe bronzong", "hit ground=none").matchups["Fire"] == 2
    rows = write("Type,Abilities,Hits\nSteel,Levitate|Heatproof,ground=none\n")
    assert cli("scout --json --file", rows).json[0]["matchups"]["Ground"] == 0


def test_a_mega_evolution_in_the_middle_of_a_fight():
    lines = "foe charizard", "hit earthquake=none", "item charizardite x", "hit earthquake=super"
    assert after(*lines).typing == ["Fire", "Dragon"]


def test_after_tera_hits_say_nothing_of_the_typing():
    before = "saw surf", "hit grass=super"
    changed = after(*before, "tera steel", "hit fire=super")
    assert changed.typing == after(*before).typing == ["Water"]
    assert {a.type for a in changed.attacks[:3]} == {"Fire", "Fighting", "Ground"}


def test_a_hit_is_read_as_things_stood():
    popped = after("saw ember", "item air balloon", "hit ground=none", "item none", "hit ground=2")
    assert popped.typing == ["Fire"]
    unexplained = "saw ember", "ability blaze", "hit ground=none"
    assert after(*unexplained).typing == ["Fire", "Flying"]
    assert after(*unexplained, "item air balloon").typing == ["Fire"]
    lines = "ability pressure", "my-ability scrappy", "hit normal=1", "my-ability none"
    assert "Ghost" in after(*lines, "hit normal=0").typing


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("hit fire=resisted", "Fire=super, Fire=resisted"),
        ("saw serf", "Did you mean Surf"),
        ("hti fire=super", "Did you mean hit"),
        ("hit fire", "ATTACK=RESULT"),
        ("ability levitat", "Did you mean Levitate"),
        ("item baloon", "Unknown item"),
        ("tera", "tera TYPE"),
        ("undo twice", "undo"),
        ("saw flash fire", "Say: ability Flash Fire"),
        ("saw surf, levitate", "Say: ability Levitate"),
        ("saw leftovers", "Say: item Leftovers"),
        ("forget it", "Write it as: forget"),
        ("hit scratch ne", "ATTACK=RESULT"),
        ("type fire/watr", "Did you mean Water"),
        ("party charmander", "party NAME = MOVE"),
        ("party charmander = none", "not in your party"),
        ("me charmander", "not in your party"),
    ],
)
def test_a_refused_line_changes_nothing(cli, line, cause):
    done = cli("battle notes.txt --json", stdin=f"hit fire=super\n{line}\nsaw ember\n")
    _, refused, last = map(json.loads, done.out.splitlines())
    assert (done.code, list(refused), cause in refused["error"]) == (2, ["error"], True)
    assert last == json.loads(
        cli("battle --json", stdin="hit fire=super\nsaw ember").out.splitlines()[1]
    )
    assert Path("notes.txt").read_text().splitlines()[1:] == ["hit fire=super", "saw ember"]


def test_a_fan_game(cli):
    done = cli("battle --game", written(files()), stdin="saw chime\nhit bump=none\nfoe gongor\n")
    assert (done.code, ">" in done.out.replace(">99", "")) == (0, False)
    assert (
        re.findall(r"^(.*): (Sound/Ghost|Ghost/Sound)", done.out, re.MULTILINE)[-1][0] == "Gongor"
    )


def test_a_known_species_in_a_fan_game_needs_no_scout(monkeypatch):
    monkeypatch.setattr(Scout, "model", property(lambda _: pytest.fail("A scout was fitted.")))
    assert after("foe gongor", "saw chime", game=written(files())).matchups["Plain"] == 0


def test_a_later_item_does_not_rewrite_earlier_hits():
    # Were the balloon there from the start, the first hit would no longer show a Flying type.
    lines = "ability pressure", "item leftovers", "hit ground=none", "item none"
    for later in (["item air balloon"], ["item life orb", "item air balloon"]):
        assert all("Flying" in typing for typing in belief(after(*lines, *later)))
    assert all("Flying" in typing for typing in belief(after(*lines[:3], "item air balloon")))


def test_next_keeps_the_species_and_forgets_the_individual():
    lines = "foe growlithe", "item air balloon", "tera water", "hit ember=none"
    assert [after(*lines).matchups[t] for t in ("Fire", "Ground", "Grass")] == [0, 0, 2]
    for more in (["next"], ["foe pidgey", "next", "foe growlithe"]):
        assert after(*lines, *more) == after("foe growlithe")
    assert after(*lines, "next", "undo") == after(*lines)
    seen = "foe rival", "saw surf", "hit grass=4"
    assert belief(after(*seen, "next")) == pytest.approx(belief(after(*seen)))
    assert after("saw surf", "next") == after("")


@pytest.mark.parametrize("first", ["ability flash fire", "hit ember=none"])
@pytest.mark.parametrize("second", ["ability intimidate", "hit ember=resisted"])
def test_evidence_of_another_individual_starts_one(first, second):
    turn = last_turn("foe growlithe", "item air balloon", first, second)
    assert (turn.prediction.matchups["Fire"], turn.prediction.matchups["Ground"]) == (0.5, 2)
    assert "Only another Growlithe" in turn.notes[0]
    assert not last_turn("foe growlithe", first, "next", second).notes


def test_no_individual_escapes_the_typing_of_its_species():
    with pytest.raises(pokeclass.PokeclassError, match="all of Fire=super, Fire=resisted"):
        after("foe rival", "hit fire=super", "hit ice=normal", "next", "hit fire=resisted")


def test_an_earlier_individual_s_ability_is_not_this_one_s():
    # Ground did hit one, so no effect on the next can only be Levitate, which the third may lack.
    lines = "foe bronzong", "hit ground=super", "next", "hit ground=none"
    assert (no_effect(after(*lines), "Ground"), no_effect(after(*lines, "next"), "Ground")) == (
        1,
        pytest.approx(1 / 3),
    )


@pytest.mark.parametrize("options", [{}, {"random_types": True}])
def test_type_overrules_the_dex_and_lasts(options):
    lines = "foe pidgey", "type water/ground", "hit grass=4", "next", "foe rattata", "foe pidgey"
    answer = after(*lines, **options)
    assert (answer.actual, answer.matchups["Electric"]) == (["Water", "Ground"], 0)
    assert after(*lines[:2], "type none", **options) == after(lines[0], **options)


def test_foes_lists_the_species_met_and_is_not_written_down(cli):
    lines = "foe zapdos\nfoe Rival\nsaw ember\nparty onix = tackle\nfoes\nundo\n"
    *_, seen, _, listed, undone = map(
        json.loads, cli("battle run.txt --json", stdin=lines).out.splitlines()
    )
    assert listed["foes"] == [
        {"name": "Zapdos", "typing": ["Electric", "Flying"], "probability": 1},
        {"name": "Rival", "typing": ["Fire"], "probability": seen["typings"][0]["probability"]},
    ]
    assert undone == seen
    assert "foes" not in Path("run.txt").read_text()
    assert cli("battle run.txt", stdin="foes").out.startswith(
        "Zapdos: Electric/Flying\nRival: Fire "
    )


@pytest.mark.parametrize("options", ["", "--random-types", "--follow-evolutions"])
def test_a_misspelt_species_gets_a_suggestion(cli, options):
    assert "Did you mean Pidgey?" in cli(f"battle {options}", stdin="foe pidgy").err


@pytest.mark.parametrize(
    ("typed", "species"),
    [
        *((text, "Onix") for text in ("onix lv14", "wild onix", "Onix (Lv. 14)", "L14 onix")),
        *((text, "Onix") for text in ("Brock's Onix", "The wild ONIX♂ :L14", "onix #2", "onix f")),
        ("wild nidoran♀ lv3", "Nidoran♀"),
        ("wild nidoran m", "Nidoran♂"),
        ("porygon 2", "Porygon2"),
        ("wild porygon 2 level 30", "Porygon2"),
        ("wild farfetch'd", "Farfetch'd"),
        ("Rival 2", "Rival 2"),
        ("Brock's ace", "Brock's ace"),
    ],
)
def test_a_level_or_a_word_such_as_wild_makes_no_new_species(typed, species):
    turn = last_turn(f"foe {typed}")
    assert (turn.foe, [note for note in turn.notes if "label" in note]) == (species, [])


def test_a_species_is_one_under_all_of_its_names():
    lines = "foe onix lv14", "hit ground=none", "hit rock=4", "next", "foe wild onix"
    plain = "foe onix", *lines[1:4]
    assert after(*lines, random_types=True) == after(*plain, random_types=True)


@pytest.mark.parametrize("label", ["onyx", "brock onix", "wild onixx lv3", "big onix"])
def test_a_label_that_is_close_to_a_species_gets_a_note(label):
    turn = last_turn(f"foe {label}")
    assert (turn.foe, "Did you mean Onix?" in turn.notes[0]) == (label, True)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("scratch resisted", "scratch=resisted"),
        ("scratch=nve", "scratch=resisted"),
        ("scratch not very effective", "scratch=resisted"),
        ("karate chop=SE", "karate chop=super"),
        ("karate chop: it's super effective!", "karate chop=super"),
        ("super fang no effect", "super fang=none"),
        ("normal normal", "normal=normal"),
        ("hidden power fire 1/2", "hidden power fire=0.5"),
        ("fire x0,5, water se, rock=4", "fire=0.5|water=super|rock=4"),
    ],
)
def test_a_hit_is_read_as_players_type_it(typed, meant):
    assert after(f"hit {typed}") == after(f"hit {meant}")
    assert pokeclass.scout(hits=typed) == pokeclass.scout(hits=meant)


@pytest.mark.parametrize("move", ["moonblast", "struggle bug", "conversion 2"])
def test_a_move_that_the_game_lacks_moves_no_belief(move):
    with pytest.raises(pokeclass.PokeclassError, match="gen1 has no move"):
        after(f"saw {move}", game="gen1")
    alone, both = (pokeclass.scout(moves=m, game="gen1") for m in (["surf"], ["surf", move]))
    assert (both.predictions, "no such move" in both.notes[0]) == (alone.predictions, True)


def test_a_replay_judges_each_hit_once(monkeypatch, write):
    judged, explaining = [], evidence.explaining
    monkeypatch.setattr(evidence, "explaining", lambda *a: judged.extend(a[3]) or explaining(*a))
    fight = "hit tackle=normal\nhit pound=normal\nhit ground=none\nnext\n"
    assert after("foe pidgey", notes=write("foe pidgey\n" + fight * 100)).name == "Pidgey"
    assert len(judged) == 300
