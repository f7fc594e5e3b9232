"""A designer asks about one creature, and gets answers that neither flatter it nor miss a slip."""

import pandas as pd
import pytest
from scipy.stats import percentileofscore

import pokeclass
from tests.game.folders import changed, files, line_of, made_up, section, stock, written
from tests.helpers import bundled, saved
from tests.reviews.test_own_rows import own_and_problems, translated


def test_a_name_gets_its_verdict_whether_it_fits_or_not(cli):
    whole = {each["name"]: each for each in cli("review --game gen1 --json").json["pokemon"]}
    asked = cli("review charmander 12 --game gen1 --json").json["pokemon"]
    assert asked == [whole["Charmander"], whole["Butterfree"]]
    shown = cli("review charmander 12 --game gen1").out
    assert "Charmander fits: Fire (" in shown
    assert "Butterfree does not fit: Bug/Flying (" in shown
    assert ("Its total of 299 is at percentile" in shown, "Balance" in shown) == (True, False)
    assert cli("review charmandr --game gen1").refused("Did you mean Charmander?")


def test_a_name_gets_only_its_own_problems(cli):
    folder = changed("pokemon", "2,SPOOK", "2,SPOKO")
    assert cli("review pup --strict --game", folder).code == 0
    assert cli("review WISP --strict --game", folder).code == 3


def test_a_row_of_any_table_can_be_named(cli):
    frame = bundled().iloc[:60][["Name", "HP", "Speed", "Type 1"]]
    found = cli("review pidgey --json --label 'Type 1' --data", saved(frame)).json["pokemon"]
    assert [(each["name"], each["total_percentile"]) for each in found] == [("Pidgey", None)]


def test_a_total_is_ranked_among_the_species_of_its_stage():
    totals = bundled("gen1/national").set_index("Name")["Total"]
    links = bundled("evolutions").query("Generations == '1-'").set_index("Name")["From"]
    third = [name for name in links.index if links[name] in links.index]
    first = totals.drop(links.index)
    found = pokeclass.review("Gengar", "Tauros", game="gen1")
    assert [verdict.total_percentile for verdict in found.pokemon] == pytest.approx(
        [
            percentileofscore(totals[third], totals["Gengar"], "mean"),
            percentileofscore(first, totals["Tauros"], "mean"),
        ]
    )
    assert found.to_frame().columns[-1] == "total_percentile"


@pytest.mark.parametrize(
    ("stats", "problems"),
    [
        ("950,42,43,44,45,46", ["Its HP is 950, and a base stat is at most 255."]),
        ("41,42,43,256,45,46", ["Its Speed is 256, and a base stat is at most 255."]),
        (
            "200,200,200,200,200,200",
            ["Its stats total 1200, and no Pokémon that a player can have is above 780."],
        ),
        ("255,110,110,110,110,110", []),
        # These are Eternamax's.
        ("255,115,250,130,125,250", []),
    ],
)
def test_absurd_stats_are_a_problem_with_their_line(stats, problems):
    # Molo's form inherits the stats, and does not repeat the problem.
    found = pokeclass.review(game=changed("pokemon", "43,46,49,52,55,58", stats)).problems
    line = line_of("pokemon", stats)
    assert [(p.name, p.problem, p.line) for p in found] == [("Molo", p, line) for p in problems]


def test_absurd_stats_are_a_problem_in_a_table():
    frame = bundled().iloc[:30].drop(columns="Total")
    frame.loc[4, "HP"] = 950
    (problem,) = pokeclass.review(data=saved(frame)).problems
    assert (problem.name, problem.line, "HP is 950" in problem.problem) == ("Charmander", 6, True)


@pytest.mark.parametrize("shown", [str, translated])
def test_the_forms_of_the_gen_9_pack_are_stock(shown):
    texts = stock(9, shown=shown)
    forms = texts["pokemon_forms"].split("#----\n")
    texts["pokemon_forms"] = "".join(form for form in forms if not form.startswith("[OGERPON"))
    for number, its_type in enumerate(["FIRE", "FAIRY", "FIGHTING", "POISON", "DARK"], 1):
        texts["pokemon_forms"] += section(f"REVAVROOM,{number}", Types=its_type)
    for number in range(1, 12):
        texts["pokemon_forms"] += section(
            f"OGERPON,{number}",
            FormName=shown("Terastal Mask") * (number > 7),
            Types=["GRASS", "GRASS,WATER", "GRASS,FIRE", "GRASS,ROCK"][number % 4],
            Abilities="STURDY",
        )
    assert own_and_problems(written(texts)) == ({}, [])
    texts["pokemon_forms"] = texts["pokemon_forms"].replace("5]\nTypes = DARK", "5]\nTypes = ICE")
    texts["pokemon_forms"] += section("OGERPON,12", Types="GRASS,ICE")
    assert list(own_and_problems(written(texts))[0].values()) == ["new", "new"]


def test_forms_that_differ_only_in_looks_share_a_line(cli):
    texts = made_up(6, 50)
    odd = {"Types": "T0", "Moves": "1,T1M0,2,T1M1,3,T1M2"}
    texts["pokemon_forms"] = section("S0X,4", FormName="Big", BaseStats="9,9,9,9,9,9", **odd)
    for number, color in enumerate(["Red", "Red", "Blue"], 1):
        texts["pokemon_forms"] += section(f"S0X,{number}", Color=color, **odd)
    lines = cli("review --top 60 --game", written(texts)).out.splitlines()
    of_forms = [line for line in lines if line.startswith("Beast 0-")]
    assert sorted("and 2 more forms: " in line for line in of_forms) == [False, True]
    assert len(pokeclass.review(game="Tiny").pokemon) == 54


def test_a_game_with_no_rows_of_its_own_is_told_so(cli):
    assert "No row is yours" in cli("review --game", written(stock(1, 30))).out
    assert "No row is yours" not in cli("review --game", written(files(), "Own")).out


def test_a_row_with_no_type_does_not_shift_whose_the_others_are():
    frame = bundled("national").query("`#` < 20").reset_index(drop=True)
    new = frame.iloc[[5]].assign(**{"#": 2000, "Name": "Doom", "HP": 1})
    frame = pd.concat([frame[:9], new, frame[9:]]).drop(columns="Total").reset_index(drop=True)
    frame.loc[0, ["Type 1", "Type 2"]] = ""
    assert {v.name: v.own for v in pokeclass.review(data=frame).pokemon if v.own} == {"Doom": "new"}
    with pytest.raises(pokeclass.PokeclassError, match="Bulbasaur cannot be judged: it has no"):
        pokeclass.review("Bulbasaur", data=frame)


def test_a_mega_keeps_its_species_hidden_ability():
    texts = files()
    texts["pokemon"] += section("BRONZE", Name="Bronze", Types="GHOST", HiddenAbilities="CALM")
    texts["pokemon"] += "Abilities = SOUNDPROOF\n"
    texts["pokemon_forms"] += section(
        "BRONZE,1", FormName="Mega Bronze", MegaStone="BRONZITE", Abilities="LEVITATE"
    )
    game = written(texts)

    def taken(**given):
        (found,) = pokeclass.matchup("bronze", item="bronzite", game=game, **given)
        return found.matchups["Earth"]

    assert [taken(), taken(ability="calm"), taken(ability="earplugs")] == [1, 1, 0]


def test_a_path_in_place_of_a_name_gets_its_option(cli, write):
    folder = written(files())
    assert cli("review", folder).refused("--game")
    assert cli("review", write("name,type1\nPup,Fire\n", "mine.csv")).refused("--data")
