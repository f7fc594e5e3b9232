"""`review` judges a small fan game, and tables of Pokémon."""

import csv
import io

import pandas as pd
import pytest

import pokeclass
from pokeclass.reviews import dex_review as reviewing
from tests.game.folders import SPECIES, changed, files, line_of, made_up, written
from tests.helpers import GAME, bundled, saved, water_normal


@pytest.fixture(scope="module")
def mislabelled():
    frame = bundled("national").query("`#` < 252").reset_index(drop=True)
    frame.loc[frame["Name"] == "Vulpix", "Type 1"] = "Ice"
    return frame, pokeclass.review(data=frame)


def test_a_wrong_label_comes_first_with_its_reasons(mislabelled):
    frame, review = mislabelled
    worst = review.pokemon[0]
    assert (worst.name, worst.actual, worst.typing) == ("Vulpix", ["Ice"], ["Fire"])
    assert any("no Ice attack" in reason for reason in worst.reasons)
    assert any("Fire, such as" in reason for reason in worst.reasons)
    chances = [verdict.probability for verdict in review.pokemon]
    assert (chances, review.rows) == (sorted(chances), len(frame))
    assert all(1 <= len(verdict.reasons) <= 3 for verdict in review.pokemon)
    right = [set(v.typing) == set(v.actual) for v in review.pokemon]
    assert review.typing_accuracy == sum(right) / len(frame) > review.move_rule_accuracy


def test_balance_by_hand(mislabelled):
    frame, review = mislabelled
    fire = next(each for each in review.balance if each.type == "Fire")
    has = frame[(frame["Type 1"] == "Fire") | (frame["Type 2"] == "Fire")]
    chart = GAME.chart["Fire"] | {"": 1}
    taken = frame["Type 1"].map(chart) * frame["Type 2"].map(chart)
    assert (fire.species, fire.weak_to_it, fire.resist_it) == (
        len(has),
        sum(taken > 1),
        sum(taken < 1),
    )
    assert fire.mean_total == pytest.approx(has["Total"].mean())


def test_a_row_is_judged_by_a_model_that_never_saw_its_family(monkeypatch):
    frame, fit, trained = water_normal(200), reviewing.fit, []
    monkeypatch.setattr(
        reviewing, "fit", lambda rows, *more: trained.append(rows) or fit(rows, *more)
    )
    assert pokeclass.review(data=frame).rows == len(frame)
    held = [frame[~frame["Name"].isin(rows["name"])] for rows in trained]
    assert sum(map(len, held)) == len(frame)
    assert sum(part["Family"].nunique() for part in held) == frame["Family"].nunique()


def test_json_csv_and_the_table(cli):
    folder = written(made_up(6, 50))
    found = cli("review --json --game", folder).json
    assert {
        "game",
        "rows",
        "typing_accuracy",
        "typing_calibration_error",
        "move_rule_accuracy",
    } < set(found)
    assert {"id", "name", "actual", "probability", "typing", "typings", "reasons"} < set(
        found["pokemon"][0]
    )
    rows = list(csv.DictReader(io.StringIO(cli("review --format csv --top 1 --game", folder).out)))
    assert [row["name"] for row in rows] == [each["name"] for each in found["pokemon"]]
    shown = cli("review --game", folder).out
    assert (len(rows), "No species: Kind T5" in shown, "counting moves" in shown) == (
        50,
        True,
        True,
    )
    assert len(shown.splitlines()) < 50


def test_a_model_that_knows_little_says_so(cli):
    assert "only 7 rows" in cli("review --game", written(files())).out
    stats = saved(bundled().iloc[:200, :11])
    assert "stats alone" in " ".join(cli("review --data", stats).out.split())


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("2,SPOOK", "2,SPOOK,3,SPOKO", "Its move SPOKO is not in moves.txt."),
        ("Abilities = LEVITATE", "Abilities = FLOAT", "Its ability FLOAT is not in abilities.txt."),
        ("SOUND,GHOST", "SOUND,GOHST", "Its type GOHST is not in types.txt."),
        ("GONG,Level", "GNOG,Level", "Its evolution GNOG is not in pokemon.txt."),
        ("1,GROWL,2,SPOOK", "1,GROWL,2,JAB", "It learns no Ghost attack."),
        ("[PUP]", "[WISP] ", "Its ID WISP is already used in pokemon.txt, line 38."),
    ],
)
def test_a_problem_has_its_line_and_fails_the_gate(cli, old, new, problem):
    folder = changed("pokemon", old, new)
    found = cli("review --json --game", folder).json["problems"]
    assert [(each["problem"], each["line"]) for each in found] == [
        (problem, line_of("pokemon", new))
    ]
    gated = cli("review --strict --game", folder)
    assert (gated.code, problem in gated.out) == (3, True)


def test_a_sound_game_passes_the_gate(cli):
    assert cli("review --strict --game", written(files())).code == 0


def test_names_stay_text(cli):
    name = "=[b]<i>$x$"
    species = [(SPECIES[0][0], name, "GHOST", *SPECIES[0][3:]), *SPECIES[1:]]
    texts = files(species=species)
    folder = written(texts | {"types": texts["types"].replace("Name = Void", "Name = $\\frac[b]$")})
    assert name in cli("review --game", folder).out
    assert f",'{name}," in cli("review --format csv --game", folder).out
    assert "&lt;i&gt;" in pokeclass.review(game=folder)._repr_html_()
    assert cli("plot dex --out dex.png --game", folder).code == 0


def test_the_picture_counts_each_typing():
    frame = pd.DataFrame({"Type": ["Fire/Flying", "Flying/Fire", "Fire/Flying", "Water"]})
    counts = [text.get_text() for text in pokeclass.plot("dex", data=frame).axes[0].texts]
    assert sorted(filter(str.isdigit, counts)) == ["1", "3"]


def test_explain_gives_the_same_plain_reasons(cli, mislabelled):
    frame, _ = mislabelled
    shown = " ".join(cli("explain vulpix --data", saved(frame)).out.split())
    assert shown.index("no Ice attack") < shown.index("Log-odds")


def test_the_picture_does_not_offer_pseudo_types():
    folder = changed("pokemon", "Types = NORMAL", "Types = QMARKS")
    # Six real types make 21 typings, and the other six rows have one each.
    assert "15 of 21 typings are unused" in pokeclass.plot("dex", game=folder).axes[0].get_title()


def learnsets(*cells):
    names = [f"Beast {letter}" for letter in "ABCDEFGH"[: len(cells)]]
    return pd.DataFrame({"Name": names, "Type": "Fire", "Moves": cells})


def test_a_level_beside_a_move_is_read():
    cells = "1:ember|4:growl", "Lv. 5 Ember", "Ember (Lv 5)", "1,ember,4,growl", "TM38 Fire Blast"
    review = pokeclass.review(data=learnsets(*cells, "1:tackle"))
    assert [(p.name, p.problem) for p in review.problems] == [
        ("Beast F", "It learns no Fire attack.")
    ]


def test_nothing_is_claimed_from_moves_that_are_not_known():
    frame = bundled("national").query("`#` < 60").reset_index(drop=True)
    frame.loc[3, ["Name", "Moves", "Taught Moves"]] = "Flamelet", "Glut|Flammenwurf|Bubble", "Surf"
    frame.loc[4, ["Name", "Moves", "Taught Moves"]] = "Blank", "", ""
    review = pokeclass.review(data=frame)
    assert [p.problem for p in review.problems] == ["Its moves Glut, Flammenwurf are not in gen9."]
    reasons = " ".join(next(v.reasons for v in review.pokemon if v.name == "Flamelet"))
    assert ("no Fire attack" in reasons, "not known" in reasons) == (False, True)


def test_one_slip_that_is_made_many_times_hides_no_other(cli):
    texts = made_up(4, 12)
    texts["pokemon"] = texts["pokemon"].replace("Abilities", "Abilites") + "Evolutions = NO,Level,5"
    shown = cli("review --game", written(texts)).out
    assert all(words in shown for words in ("13 problems", "Beast 0 and 11 more", "evolution NO"))
