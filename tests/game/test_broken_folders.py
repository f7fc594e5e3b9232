"""A folder with broken lines opens, and refuses only the answers that depend on them."""

import random
from contextlib import suppress

import pytest

import pokeclass
from pokeclass.game.sources import game_named
from tests.game.folders import changed, files, line_of, made_up, section, written


def problems_of(folder):
    return [(each.file, each.line, each.problem) for each in game_named(folder).problems]


def answers(folder):
    return list(pokeclass.matchup(1, 2, 3, 4, 5, 6, my_moves="spook,jab", game=folder))


@pytest.mark.parametrize(
    ("name", "old", "new", "is_old"),
    [
        ("pokemon", "Name = Molo", "Name Molo", False),
        ("pokemon", "Types = GHOST", "Types: GHOST", False),
        ("pokemon", "Types = GHOST", "types = GHOST", False),
        ("pokemon", "BaseStats = 41,", "BaseStats = many,", False),
        ("pokemon", "BaseStats = 41,42,", "BaseStats = 411,", True),
        ("pokemon", "BaseStats = 41,", "BaseStats = 9,41,", False),
        ("pokemon", "Mood = a key of its own", "Weight = -5", False),
        ("pokemon", "Mood = a key of its own", "Moves of its kind are rare.", False),
        ("pokemon", "[WISP]", "[WISP] ; ghost", False),
        ("pokemon", "[WISP]", "WISP]", False),
        ("pokemon", "#----", "My species", False),
        ("pokemon_forms", "[MOLE,1]", "[MOLE]", False),
        ("moves", "Category = Special", "Category = Specail", False),
        ("moves", "Name = Growl", "Priority = first", False),
        (
            "moves",
            "50,GHOST,Special,100,35,0,NearOther,0,,",
            "50,GHOST,Special,100,35,0,0,b,",
            True,
        ),
        ("moves", "7,CHIME,", "CHIME;", True),
        ("abilities", '3,CALM,Calm,"So, so."\n', '3,CALM,Calm,"So,\nso what."\n', True),
        ("types", "[GHOST]", "[GHOST", False),
        ("types", "Weaknesses = GHOST,QMARKS", "Weaknesses GHOST,QMARKS", False),
        ("tm", "[QUAKE]", "[QUAKE", True),
    ],
)
def test_a_wrong_line_is_a_problem_and_changes_no_other_answer(cli, name, old, new, is_old):
    expected = answers(written(files(is_old)))
    folder = changed(name, old, new, is_old)
    assert answers(folder) == expected
    place = f"{name}.txt", line_of(name, new.splitlines()[-1])
    assert place in [problem[:2] for problem in problems_of(folder)]
    (note,) = cli("matchup ghost --game", folder).err.splitlines()
    assert "{}, line {}".format(*place) in note
    assert cli("review --strict --game", folder).code == 3


def test_a_list_goes_on_after_a_comma_at_the_end_of_its_line():
    folder = changed("types", "Immunities = NORMAL,", "Immunities = NORMAL,\n")
    assert game_named(folder).chart["Brawl"]["Ghost"] == 0


@pytest.mark.parametrize(
    ("old", "new", "is_old"),
    [
        ("Power = 50", "Power = lots", False),
        ("Type = GHOST", "Type = GOHST", False),
        ("000,50,GHOST", "50,GHOST", True),
        (',000,50,GHOST,Special,100,35,0,NearOther,0,,"A', ",000 #", True),
    ],
)
def test_a_broken_move_refuses_only_itself(cli, old, new, is_old):
    folder = changed("moves", old, new, is_old)
    place = f"moves.txt, line {line_of('moves', new)}:"
    assert cli("matchup pup --my-move spook --game", folder).refused(place)
    assert cli("matchup wisp --my-move jab --game", folder).code == 0
    assert place in cli("scout --move spook --move jab --game", folder).err
    # Wisp's only attack is the broken one, which is no reason to say that it has none.
    assert {each.file for each in pokeclass.review(game=folder).problems} == {"moves.txt"}


def test_a_category_of_the_game_s_own_is_an_attack_if_it_has_power():
    texts = files()
    texts["moves"] = texts["moves"].replace("= Special", "= Mixed")
    texts["moves"] = texts["moves"].replace("Name = Growl", "Name = Growl\nCategory = Chant")
    game = game_named(written(texts))
    assert [game.moves[m].is_attack for m in ("Spook", "Growl")] == [True, False]
    assert game.problems == ()


def test_a_very_long_cell_is_read():
    expected = answers(written(files(True)))
    folder = changed("moves", '"A ', '"' + "A" * 200_000, is_old=True)
    assert (answers(folder), problems_of(folder)) == (expected, [])


def test_a_weakness_wins_over_a_resistance():
    folder = changed("types", "Resistances = SOUND", "Resistances = SOUND\nWeaknesses = SOUND")
    assert pokeclass.matchup("earth", game=folder)[0].matchups["Sound"] == 2
    assert "under both Weaknesses and Resistances" in problems_of(folder)[0][2]


def test_a_misspelt_type_refuses_only_the_matchups_of_its_species(cli):
    mega = section("BELL,1", FormName="Mega Bellet", MegaStone="BELLITE", Types="SUOND")
    look = section("GONG,1", FormName="Big", BaseStats="1,1,1,1,1,1")
    texts = files() | {"pokemon_forms": mega + look}
    folder = written(texts | {"pokemon": texts["pokemon"].replace("SOUND,GHOST", "SOUND,GOHST")})
    of_mega = f"pokemon_forms.txt, line {line_of('pokemon_forms', 'SUOND')}:", "SUOND"
    of_gong = f"pokemon.txt, line {line_of('pokemon', 'GOHST')}:", "GOHST"
    assert cli("matchup bellet --item bellite --game", folder).refused(*of_mega)
    assert cli("matchup 'mega bellet' --game", folder).refused(*of_mega)
    assert cli("matchup gongor --game", folder).refused(*of_gong)
    assert cli("matchup gongor-big --game", folder).refused(*of_gong)
    assert of_mega[0] in cli("battle --game", folder, stdin="foe bellet\nitem bellite\n").err
    for line in ("matchup bellet", "predict gongor", "predict 'mega bellet'", "review"):
        assert cli(line, "--game", folder).code == 0


def test_a_lost_id_line_does_not_merge_two_species(cli):
    folder = changed("pokemon", "[WISP]\n", "")
    place = f"line {line_of('pokemon', 'Wisp')}"
    assert cli("matchup pup --json --game", folder).json[0]["typing"] == ["Plain"]
    for line in ("fisty --game Tiny", "wisp --game Tiny", "pup --data Tiny/PBS/pokemon.txt"):
        assert cli(f"matchup {line}").refused(place, "lost")


def test_of_a_repeated_key_the_later_value_counts():
    folder = changed("pokemon", "Name = Wisp", "Name = Draft\nName = Wisp\nTypes = VOID")
    (wisp,) = pokeclass.matchup(5, game=folder)
    assert (wisp.name, wisp.typing, len(problems_of(folder))) == ("Wisp", ["Ghost"], 2)


def test_a_form_among_the_species_is_still_a_form():
    texts = files()
    folder = written(texts | {"pokemon": texts["pokemon"] + "[WISP,1]\nTypes = VOID\n[UNIT-2]\n"})
    found = pokeclass.matchup("wisp-1", "unit-2", game=folder)
    assert [each.typing for each in found] == [["Void"], ["Plain"]]


@pytest.mark.parametrize("text", ["", "# Nothing yet\n"])
@pytest.mark.parametrize("name", ["types", "moves", "abilities"])
def test_an_empty_file_is_a_missing_one(cli, name, text):
    texts = {"pokemon": section("PUP", Types="FIRE", Abilities="BLAZE", Moves="1,EMBER")}
    missing = cli("matchup pup --game", written(texts))
    assert cli("matchup pup --game", written(texts | {name: text})) == missing
    assert f"{name}.txt" in missing.err


def test_other_files_with_like_names_do_no_harm():
    expected = answers(written(files()))
    others = {
        "pokemon_ideas": "A bell that rings itself.\n[Later]\nMore of them",
        "pokemon_cries": section("BELL", Cry="ding"),
    }
    folder = written(files() | others)
    assert (answers(folder), problems_of(folder)) == (expected, [])
    written({"moves_packed": "PK\x03\x04"}, encoding="ascii")
    assert (answers(folder), problems_of(folder)[0][0]) == (expected, "moves_packed.txt")


@pytest.mark.parametrize("has_chart", [True, False])
def test_too_many_types_are_refused(cli, has_chart):
    texts = made_up(600, 900)
    folder = written(texts if has_chart else texts | {"types": None})
    assert cli("matchup 1 --game", folder).refused("over the limit of 200")


@pytest.mark.parametrize(
    ("name", "old", "new", "meant"),
    [
        ("pokemon", "Abilities", "Abilites", "Abilities"),
        ("pokemon", "Abilities", "Ability", "Abilities"),
        ("pokemon", "Types = NORMAL", "Tyeps = NORMAL", "Types"),
        ("pokemon", "Types = NORMAL", "Type = NORMAL", "Types"),
        ("pokemon", "BaseStats", "Basestats", "BaseStats"),
        ("pokemon", "Mood", "HidenAbilites", "HiddenAbilities"),
        ("pokemon", "Mood", "Colour", "Color"),
        ("pokemon_forms", "FormName", "FromName", "FormName"),
        ("types", "Weaknesses", "Weakness", "Weaknesses"),
        ("types", "Immunities", "Immunity", "Immunities"),
        ("moves", "Category", "Catagory", "Category"),
        ("moves", "Power", "Pwoer", "Power"),
    ],
)
def test_a_near_miss_of_a_key_is_a_problem(name, old, new, meant):
    folder, written_key = changed(name, old, new), new.split()[0]
    text = f"The game passes over its key {written_key}. Write {meant}."
    assert problems_of(folder) == [(f"{name}.txt", line_of(name, f"{written_key} ="), text)]


def test_a_game_s_own_keys_are_no_problem():
    own = (
        "Notes Tribes LineMoves TMMoves Color2 Abilities2 Type4 Shade Mind Modes Devolutions Rarity"
    )
    lines = "".join(f"{name} = 1\n{name} = 2\n" for name in own.split())
    assert problems_of(changed("pokemon", "Name = Pup\n", f"Name = Pup\n{lines}")) == []


@pytest.mark.parametrize("is_old", [False, True])
def test_damage_at_random_gives_an_answer_or_a_clear_error(is_old):
    generator, opened = random.Random(0), 0
    for _ in range(60):
        texts = files(is_old)
        for name in generator.choices(sorted(texts), k=4):
            at = generator.randrange(len(texts[name]))
            junk = generator.choice(["", "\n", *'[]=,"\\-0²|'])
            texts[name] = texts[name][:at] + junk + texts[name][at + generator.choice([0, 1, 9]) :]
        game = game_named(written(texts))
        with suppress(pokeclass.PokeclassError):
            opened += len(pokeclass.matchup(generator.choice(game.species).name, game=game))
    assert opened > 40


@pytest.mark.parametrize(
    ("name", "old", "new", "mark", "words"),
    [
        ("pokemon", "Types = GHOST", "Types = GHOST\nType2 = VOID", "Type2", "Add VOID to Types"),
        ("types", "Resistances", "Resists", "Resists", "Write Resistances"),
        ("types", "Immunities", "Immune", "Immune", "Write Immunities"),
        ("types", "Weaknesses", "WeakTo", "WeakTo", "Write Weaknesses"),
        ("pokemon", "BaseStats = 41,", "# ", "[BELL]", "no BaseStats"),
        ("pokemon", "1,GROWL,2,QUAKE", "GROWL,1,QUAKE,2", "GROWL,1", "a level before each move"),
        ("pokemon", "1,GROWL,2,QUAKE", "1,GROWL,QUAKE", "GROWL,Q", "a level before each move"),
        ("pokemon_forms", "Types", "Type", "Type", "Write Types."),
        ("moves", "Type = GHOST\n", "", "[SPOOK]", "no Type"),
        ("moves", "Type = GHOST", "Tpye = GHOST", "Tpye", "Write Type."),
        ("moves", "GHOST\nCategory = Special", "GHOST", "[SPOOK]", "no Category"),
        ("moves", "GHOST\nCategory", "GHOST\nCatagory", "Catagory", "Write Category"),
    ],
)
def test_lost_data_is_one_problem_at_its_cause(name, old, new, mark, words):
    (found,) = pokeclass.review(game=changed(name, old, new)).problems
    assert (found.file, found.line) == (f"{name}.txt", line_of(name, mark))
    assert words in found.problem


def test_a_form_in_the_older_layout_is_told_its_own_key():
    assert "Write Type1." in problems_of(changed("pokemonforms", "Type2", "Type", True))[0][2]


def test_a_form_with_no_name_and_no_id_line_retypes_no_other(cli):
    texts = files()
    folder = written(texts | {"pokemon_forms": texts["pokemon_forms"] + "#---\nTypes = VOID\n"})
    line = f"line {line_of('pokemon_forms', 'VOID')}"
    assert cli("matchup molo-deep --game", folder).refused(line, "lost")
    assert cli("matchup molo --game", folder).code == 0


def test_a_species_may_be_called_by_a_number_or_a_type(cli):
    folder = changed("pokemon", "Name = Wisp", "Name = 2")
    assert [each.name for each in pokeclass.matchup("2", "#2", game=folder)] == ["2", "Gongor"]
    folder = changed("pokemon", "Name = Wisp", "Name = Ground")
    assert "Ground is #5" in cli("matchup ground --game", folder).err


def test_only_a_saved_game_is_said_to_lack_later_species(cli):
    assert "saved model" not in cli("matchup newt --game", written(made_up(3, 30))).err
    assert cli("train --model dual --game Tiny").code == 0
    assert "saved model" in cli("predict newt").err
