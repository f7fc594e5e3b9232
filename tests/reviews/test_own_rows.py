"""`review` tells a designer's own rows from stock ones, and finds no problem in stock content."""

import pandas as pd
import pytest

import pokeclass
from pokeclass.game.bundled import dex_of
from pokeclass.game.sources import game_named
from pokeclass.reviews.audit import problems
from pokeclass.reviews.stock import standings
from tests.game.folders import section, stock, written
from tests.helpers import bundled


def translated(name):
    return "".join(chr(0x4E00 + ord(letter)) for letter in name)


def own_and_problems(game):
    dex = dex_of(game_named(game))
    every = standings(dex)
    own = {name: each.own for name, each in zip(dex["name"], every, strict=True) if each.own}
    return own, [(each.name, each.problem) for each in problems(dex, every, True)]


@pytest.mark.parametrize(
    ("generation", "shown"), [(1, str), (4, str), (7, translated), (9, str), (9, translated)]
)
def test_stock_content_has_no_rows_of_its_own_and_no_problems(generation, shown):
    texts = stock(generation, shown=shown)
    if generation > 3:
        texts["pokemon_forms"] += section("ARCEUS,18", FormName=shown("Unknown"), Types="QMARKS")
    assert own_and_problems(written(texts)) == ({}, [])


def test_an_official_generation_passes_the_gate(cli):
    assert all(own_and_problems(f"gen{n}") == ({}, []) for n in range(1, 10))
    done = cli("review --strict --game gen1")
    assert (done.code, "yours" in done.out) == (0, False)


def edited(texts, its_id, old, new):
    name = "pokemon_forms" if "," in its_id else "pokemon"
    before, title, after = texts[name].partition(f"[{its_id}]")
    assert old in after.partition("[")[0]
    texts[name] = before + title + after.replace(old, new, 1)


@pytest.mark.parametrize("shown", [str, translated])
def test_rows_are_told_by_id(shown):
    texts = stock(7, 151, shown)
    edited(texts, "GOLDUCK", "Types = WATER", "Types = WATER,PSYCHIC")
    edited(texts, "VULPIX", "Types = FIRE", "Types = ICE")
    edited(texts, "RAICHU,1", "ELECTRIC,PSYCHIC", "ELECTRIC,FAIRY")
    # These are the typings of earlier games, or the same in another order.
    edited(texts, "CLEFAIRY", "Types = FAIRY", "Types = NORMAL")
    edited(texts, "MAGNEMITE", "ELECTRIC,STEEL", "ELECTRIC")
    edited(texts, "GENGAR", "GHOST,POISON", "POISON,GHOST")
    texts["pokemon"] += section("DOOM", Name="Doom", Types="DARK,FIRE", Moves="1,EMBER")
    texts["pokemon"] += section("MYMEW", Name="Mew+", Types="PSYCHIC", Moves="1,PSYCHIC")
    texts["pokemon_forms"] += section("CHARIZARD,9", FormName="Delta", Types="FIRE,DRAGON")
    texts["pokemon_forms"] += section("PIDGEY,1", FormName="Bold", Abilities="GUTS")
    texts["pokemon_forms"] += section("DOOM,1", FormName="Hot", Types="FIRE")
    game = game_named(folder := written(texts))
    own = own_and_problems(folder)[0]
    ids = {each.name: each.origin[:2] for each in game.species}
    assert {ids[name]: kind for name, kind in own.items()} == {
        **dict.fromkeys([("GOLDUCK", 0), ("VULPIX", 0), ("RAICHU", 1)], "retyped"),
        **dict.fromkeys([("DOOM", 0), ("DOOM", 1), ("MYMEW", 0)], "new"),
        **dict.fromkeys([("CHARIZARD", 9), ("PIDGEY", 1)], "new"),
    }


def test_a_stock_species_that_lost_its_attacks_is_a_problem():
    texts = stock(1, 6)
    edited(texts, "CHARMANDER", "Moves = ", "Moves = 1,GROWL\n# ")
    edited(texts, "CHARMANDER", "TutorMoves = ", "# ")
    assert own_and_problems(written(texts)) == ({}, [("Charmander", "It learns no Fire attack.")])


def test_the_designer_s_misfits_come_first_and_alone(cli):
    texts = stock(1)
    fiery = {"Moves": "1,EMBER,2,FLAMETHROWER,3,FIRESPIN", "TutorMoves": "FIREBLAST"}
    texts["pokemon"] += section("CINDER", Name="Cinder", Types="FIRE", **fiery)
    assert "Every row of yours reads as its typing." in cli("review --game", written(texts)).out
    edited(texts, "PONYTA", "Types = FIRE", "Types = ICE")
    shown = cli("review --game", written(texts)).out
    assert shown.splitlines()[1] == "2 of 152 rows are yours: 1 new, 1 retyped"
    assert ("Ponyta: Ice (" in shown, shown.count(") reads as")) == (True, 1)
    assert cli("review --all --game Tiny").out.count(") reads as") == 10
    review = pokeclass.review(game="Tiny")
    frame = review.to_frame()
    assert (len(frame), frame.columns[-2], frame["own"].count()) == (152, "own", 2)
    assert "Butterfree" not in review._repr_html_()


def test_a_table_s_rows_are_told_by_name():
    frame = bundled("national").query("`#` < 40").set_index("Name", drop=False)
    frame.loc["Ekans", "Type 1"] = "Dark"
    frame.loc["Bulbasaur", "Name"] = "Bisasam"
    frame.loc["Venusaur-Mega", "Name"] = "VenusaurMega Venusaur"
    frame.loc["Vulpix-Alola", "Name"] = "Vulpix"
    frame.loc["Weedle", "Name"] = "Weedel"
    doom = frame.loc[["Pidgey"]].assign(**{"#": 2000, "Name": "Doom"})
    review = pokeclass.review(data=pd.concat([frame, doom]).reset_index(drop=True))
    assert {v.name: v.own for v in review.pokemon if v.own} == {"Ekans": "retyped", "Doom": "new"}


@pytest.mark.parametrize("shown", [str, translated])
def test_a_likeness_by_chance_makes_no_row_official(shown):
    texts, odd = stock(9, 100, shown), {"BaseStats": "9,9,9,9,9,9"}
    texts["pokemon_forms"] = (
        section("VULPIX,1", FormName="Delta", Types="ICE")
        + section("MEOWTH,1", FormName="Ancient", Types="STEEL", **odd)
        + section("GROWLITHE,1", FormName="Orion", Types="FIRE,ROCK", **odd)
    )
    for its_id, types in (("GLURAK", "ICE"), ("SPECTRUM", "GHOST,POISON"), ("AMUK", "POISON,DARK")):
        texts["pokemon"] += section(its_id, Types=types, **odd)
    # These two have the official stats, which bear out their IDs.
    texts["pokemon"] += section("TAUBSI", Types="NORMAL,FLYING", BaseStats="40,45,40,56,35,35")
    texts["pokemon"] += section("AVULPIX", Types="ICE", BaseStats="38,41,40,65,50,65")
    own = own_and_problems(written(texts))[0]
    ids = {each.name: each.origin.id for each in game_named("Tiny").species}
    new = "VULPIX", "MEOWTH", "GROWLITHE", "GLURAK", "SPECTRUM", "AMUK"
    assert {ids[name]: kind for name, kind in own.items()} == dict.fromkeys(new, "new")
