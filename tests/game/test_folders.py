"""A fan game's folder is read in the layouts of Essentials v17 to v21."""

import json
import pickle
import re
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import pokeclass
from pokeclass.game.bundled import dex_of
from pokeclass.game.sources import game_named
from pokeclass.typings.adapting import in_game
from pokeclass.typings.builtin import builtin
from pokeclass.typings.game_document import from_game_document, to_game_document
from tests.game.folders import MOVES, SPECIES, changed, files, made_up, section, stock, written
from tests.game.test_reading import load
from tests.helpers import ROOT

either_layout = pytest.mark.parametrize("is_old", [False, True], ids=["v21", "v17"])


@either_layout
def test_a_folder_is_read_whole(is_old):
    game = game_named(written(files(is_old)))
    dex = dex_of(game)
    assert (game.name, game.problems) == ("Tiny", ())
    assert game.types == ("Plain", "Brawl", "Ghost", "Earth", "Sound", "Void")
    assert dict(zip(dex["name"], dex.typings(), strict=True)) == {
        "Bellet": ("Sound",),
        "Gongor": ("Sound", "Ghost"),
        "Molo": ("Earth",),
        "Molo-Deep": ("Earth", "Ghost"),
        "Fisty": ("Brawl",),
        "Wisp": ("Ghost",),
        "Pup": ("Plain",),
    }
    assert dex["taught_moves"][1] in [("Hyper Voice", "Quake, Big"), ("Quake, Big", "Hyper Voice")]
    assert dex["moves"][3] == dex["moves"][2] == ("Growl", "Quake, Big")
    assert (dex["speed"][0], dex["sp_atk"][0]) == (44, 45)
    assert dex["family"][0] == dex["family"][1] != dex["family"][2]
    assert [game.moves[m].is_attack for m in ("Growl", "Low Kick")] == [False, True]
    assert game.moves["Low Kick"].usual_power == 75


@either_layout
def test_matchups_go_by_the_game_s_chart_and_official_ids_keep_their_effects(cli, is_old):
    folder = written(files(is_old))
    done = cli("matchup gongor MOLE --my-move 'hyper voice' --my-move TACKLE --json --game", folder)
    gongor, molo = done.json
    # Sound is weak to Earth, but Hover is Levitate.
    assert gongor["matchups"] == {
        "Plain": 0,
        "Brawl": 0,
        "Ghost": 2,
        "Earth": 0,
        "Sound": 0.5,
        "Void": 1,
    }
    assert (gongor["game"], gongor["ability"], molo["name"], done.err) == (
        "Tiny",
        "Hover",
        "Molo",
        "",
    )
    ranked = [
        [(m["move"], m["expected_multiplier"]) for m in each["my_moves"]] for each in done.json
    ]
    assert ranked == [[("Hyper Voice", 2), ("Bump", 0)], [("Bump", 1), ("Hyper Voice", 0)]]


@pytest.mark.parametrize(
    "line", ["--game Tiny/PBS", "--data Tiny", "--data Tiny/PBS/", "--game ./Tiny/"]
)
def test_ways_to_give_the_folder(cli, line):
    written(files())
    assert cli(f"matchup wisp --json {line}").json == cli("matchup wisp --json --game Tiny").json


def test_a_lone_file_points_to_its_folder(cli):
    written(files())
    assert "--game Tiny/PBS" in cli("matchup wisp --data Tiny/PBS/pokemon.txt").err
    assert cli("matchup --file Tiny/PBS/moves.txt").refused("holds no species", "--game")


def test_added_files_and_stale_copies(cli):
    extra = section("IMP", Name="Imp", Types="VOID", Moves="1,NULLIFY,2,NOSUCH")
    more = {
        "pokemon_new": extra,
        "moves_new": section("NULLIFY", Name="Nullify", Type="VOID", Category="Special", Power=70),
        "pokemon_old": files()["pokemon"].replace("Types = GHOST", "Types = NORMAL"),
        "pokemon_metrics": section("BELL", BackSprite="0,0"),
        "pokemon_forms_new": section("WISP,1", FormName="Loud", Types="GHOST,SOUND"),
    }
    done = cli("matchup imp wisp wisp-loud --json --game", written(files() | more))
    assert [m["typing"] for m in done.json] == [["Void"], ["Ghost"], ["Ghost", "Sound"]]
    (note,) = done.err.splitlines()
    assert all(words in note for words in ("6 repeated IDs", "NOSUCH"))


def test_the_official_game_stands_in_for_missing_files(cli):
    text = section("PUP", Name="Pup", Types="FIRE,FAIRY", Abilities="FLASHFIRE", Moves="1,EMBER")
    done = cli("matchup pup --my-move surf --json --game", written({"pokemon": text}))
    (pup,) = done.json
    assert (pup["matchups"]["Fire"], pup["matchups"]["Dragon"], len(pup["matchups"])) == (0, 0, 18)
    assert (pup["my_moves"][0]["expected_multiplier"], done.err.count("Note:")) == (2, 1)


def test_comments_repeated_evolutions_and_odd_numbers_of_types(write):
    text = "[A]\nTypes = FIRE,FLYING#was water\nEvolution = B,Level,16\nEvolution = C,Trade\n"
    text += "[B]\nTypes = BUG,ICE,ROCK\n[C]\nTypes = BUG\n[FOO]\nMoves = 1,TACKLE\n"
    dex, notes = load(write(text, "pokemon.txt"), "type1")
    assert dex.typings() == [("Fire", "Flying"), ("Bug", "Ice"), ("Bug",), ("Normal",)]
    assert len(set(dex["family"][:3])) == 1
    assert [note.rpartition(": ")[2] for note in notes] == ["FOO.", "B."]
    _, three, _, foo = pokeclass.matchup(file="pokemon.txt")
    assert (three.matchups["Steel"], three.matchups["Fire"], foo.name) == (4, 2, "FOO")


def test_a_mega_form_has_its_own_ability():
    texts = files()
    mega = section("BELL,1", FormName="Mega Bellet", MegaStone="BELLITE", Abilities="LEVITATE")
    folder = written(texts | {"pokemon_forms": mega})
    found = [
        *pokeclass.matchup("bellet", item="bellite", game=folder),
        *pokeclass.matchup("mega bellet", game=folder),
    ]
    assert [(m.ability, m.matchups["Earth"]) for m in found] == [("Hover", 0)] * 2


def test_an_effect_that_needs_a_missing_type_is_noted(cli):
    folder = written({name: text.replace("GROUND", "SOIL") for name, text in files().items()})
    done = cli("matchup gongor --json --game", folder)
    assert (done.json[0]["matchups"]["Earth"], "Hover goes by Ground" in done.err) == (2, True)


def test_a_third_type_counts_in_a_folder_s_matchups():
    folder = changed("pokemon", "SOUND,GHOST", "SOUND,GHOST,GROUND")
    (gongor,) = pokeclass.matchup("gongor", game=folder)
    assert (gongor.typing, gongor.matchups["Sound"]) == (["Sound", "Ghost", "Earth"], 0.25)


@either_layout
def test_every_question_is_answered_in_the_game_s_own_words(cli, is_old):
    folder = written(files(is_old))
    lines = (
        "predict gongor",
        "explain gongor",
        "scout --move chime",
        "evaluate",
        "review",
        "explain",
    )
    for line in lines:
        done = cli(line, "--game", folder)
        assert done.code == 0, done.err
        assert not any(
            w in done.out + done.err for w in ("id you mean", "English", "Fairy", "Normal")
        )
    (seen,) = cli("scout --move chime --move SPOOK --json --game", folder).json
    assert set(seen["typing"]) == {"Sound", "Ghost"}
    assert cli("matchup fire --game", folder).refused('Tiny has no type "fire"')
    assert cli("matchup pikachu --game", folder).refused('Tiny has no Pokémon "pikachu"')


def test_a_saved_model_answers_without_the_folder(cli):
    folder = written(files())
    assert cli("train --model dual --split none --game", folder).code == 0
    before = cli("predict gongor --json").json
    assert before == cli("predict gongor --json --game", folder).json
    other = written(made_up(4, 8), "Other")
    assert cli("predict 1 --game", other).refused("Tiny", "Other")
    assert cli("predict 1 --game gen9").refused("Tiny", "gen9")
    shutil.rmtree(folder)
    assert cli("predict gongor --json").json == before
    assert (before[0]["game"], before[0]["matchups"]["Earth"]) == ("Tiny", 0)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [("pokemon", "Name = Wisp", "Name = Spirit"), ("types", "Weaknesses = SOUND", "")],
)
def test_a_model_of_another_folder_is_refused_though_the_types_are_the_same(cli, name, old, new):
    assert cli("train --model dual --split none --game", written(files())).code == 0
    other = written(files() | {name: files()[name].replace(old, new)}, "Other")
    assert cli("predict 1 --game", other).refused("trained in Tiny", "says Other")
    assert cli("predict 1 --game", written(files(), "Renamed")).code == 0


def test_a_saved_game_comes_back_whole():
    game = game_named(changed("pokemon", "SOUND,GHOST", "SOUND,GOHST"))
    again = from_game_document(json.loads(json.dumps(to_game_document(game))))
    assert (replace(again, dex=game.dex), again.faults) == (game, game.faults)
    # Only `review` needs the line of the stats, and it reads the folder itself.
    assert list(map(vars, again.species)) == [vars(s) | {"stats_line": 0} for s in game.species]


def test_a_model_of_format_3_takes_the_folder_as_it_is_now():
    model = pokeclass.load(ROOT / "tests/fixtures/format-3/folder.json")
    assert (
        model.predict("pup", game=written(files())).predictions == model.predict("pup").predictions
    )


def test_a_key_of_the_game_s_own_can_be_a_feature():
    texts = made_up(3, 30)
    texts["pokemon"] = re.sub(r"(Types = (T\d).*\n)", r"\1Home = near \2\n", texts["pokemon"])
    report = pokeclass.train(game=written(texts), features="home", types="all")
    assert report.test.accuracy == 1


@pytest.mark.parametrize("option", ["--game", "--data"])
def test_an_encoding_holds_for_every_file(cli, option):
    names = {"Name = Wisp": "Name = Дух", "Name = Ghost": "Name = Тень"}
    texts = {n: re.sub("|".join(names), lambda m: names[m[0]], t) for n, t in files().items()}
    done = cli("matchup wisp --json --encoding koi8-r", option, written(texts, encoding="koi8-r"))
    assert (done.json[0]["name"], done.json[0]["typing"], done.err) == ("Дух", ["Тень"], "")


def test_an_exact_name_wins():
    names = ("Plus+", "Plus-", "Plus")
    species = [(s[0], name, *s[2:]) for s, name in zip(SPECIES[2:], names, strict=False)]
    moves = [(m[0], {"JAB": "Hit", "SPOOK": "Hit+"}.get(m[0], m[1]), *m[2:]) for m in MOVES]
    folder = written(files(species=species, moves=moves))
    found = pokeclass.matchup("plus", "PLUS-", "Plus+", my_moves=["hit+", "hit"], game=folder)
    assert [(m.name, *m.typing) for m in found] == [
        ("Plus", "Ghost"),
        ("Plus-", "Brawl"),
        ("Plus+", "Earth"),
    ]
    assert [(m.move, m.expected_multiplier) for m in found[0].my_moves] == [("Hit+", 2), ("Hit", 0)]
    seen = [pokeclass.scout(moves=move, game=folder).predictions[0] for move in ("Hit+", "Hit")]
    assert [each.predicted for each in seen] == ["Ghost", "Brawl"]


def test_a_form_is_found_as_other_tools_write_it():
    meant = {
        "rotom-wash": "Wash Rotom",
        "Rotom-Wash Rotom": "Wash Rotom",
        "ROTOM_5": "Wash Rotom",
        "raichu-alola": "Raichu-Alolan Forme",
        "alolan raichu": "Raichu-Alolan Forme",
        "charizard-mega-x": "Mega Charizard X",
        "Glurak-Mega-Y": "Mega Charizard Y",
        "giratina-o": "Giratina-Origin Forme",
        "arceus-fire": "Arceus-Fire Forme",
    }
    found = pokeclass.matchup(*meant, game=written(stock(7, 493)))
    assert [each.name for each in found] == list(meant.values())


def moves_by_name(pokemon, forms=None):
    game = game_named(written({"pokemon": pokemon, "pokemon_forms": forms}))
    return {each.name: (set(each.moves), set(each.taught_moves)) for each in game.species}


def test_an_evolution_keeps_the_moves_of_its_earlier_stages():
    text = section("A", Moves="1,EMBER,2,GROWL", TutorMoves="DIG", Evolutions="B,Level,5,D,None,")
    text += section("B", Evolutions="C,Level,9") + section("D", Moves="1,POUND")
    text += section("C", Moves="1,GROWL,2,BITE,3,FLY", Evolutions="A,Level,99")
    found = moves_by_name(text.replace("Evolutions = A,Level,99", ""))
    assert found["B"] == ({"Ember", "Growl"}, {"Dig"})
    assert found["C"] == ({"Growl", "Bite", "Fly"}, {"Dig", "Ember"})
    assert (found["A"], found["D"]) == (found["B"], ({"Pound"}, set()))
    assert "Fly" in set.union(*moves_by_name(text)["A"])


def test_a_form_passes_its_moves_to_its_own_line():
    text = section("A", Moves="1,EMBER", Evolutions="B,Level,5,C,None,") + "[B]\n[C]\n"
    forms = section("A,1", Moves="1,SURF") + section("B,1", Types="WATER")
    forms += section("A,2", Moves="1,DIG", Evolutions="C,Level,5") + section("B,3", Types="ICE")
    found = {name: moves for name, (moves, _) in moves_by_name(text, forms).items()}
    assert [found[name] for name in ("B", "B-1", "B-3", "C")] == [
        {"Ember"},
        {"Surf"},
        {"Ember"},
        {"Dig"},
    ]
    assert game_named("Tiny").earlier_stages == {"B": "A", "B-1": "A-1", "B-3": "A", "C": "A-2"}


def test_a_key_of_the_game_s_own_that_lists_moves_teaches_them():
    text = section("A", LineMoves="SURF,PSYCHIC", Tribes="PSYCHIC,NOBLE", TeraType="PSYCHIC")
    text += section("B", TeraType="PSYCHIC", Gifts="5,DIG", EggMoves="FLY", TutorMove="CUT")
    assert moves_by_name(text) == {"A": (set(), {"Surf", "Psychic"}), "B": (set(), {"Dig"})}
    form = moves_by_name(text, section("A,1", Types="ICE", TutorMoves="FLY"))["A-1"]
    assert form == (set(), {"Surf", "Psychic", "Fly"})


def test_a_folder_is_split_by_a_share_and_tested_on_unseen_families(cli):
    folder = written(made_up(40, 400))
    report = cli("evaluate --json --game", folder).json
    test = report["test"]
    assert (report["split"], report["train"]["rows"] + test["rows"]) == ("30%", 400)
    # All have one ability, whose affinity must not become a way to the training labels.
    assert test["typing_accuracy"] >= test["move_rule"]["typing_accuracy"] > 0.9
    (answer,) = cli("predict 1 --json --game", folder).json
    assert len(answer["probabilities"]) == 40


def test_an_answer_fits_only_what_its_rows_need_and_equals_a_saved_models():
    folder = written(files())
    once = in_game(None, game_named(folder))
    trained = pokeclass.train(model="dual", game=folder, split="none", tune=False).classifier
    assert set(once.dual.fits.made) < set(once.dual.fits) == set(trained.dual.fits)
    for model in (once, pickle.loads(pickle.dumps(once))):
        asked, expected = (m.predict(1, stats=[50] * 6).predictions for m in (model, trained))
        assert asked == expected


def test_only_shared_weights_carry_over(monkeypatch):
    """The official game's weights for each type, move and species could leak a twin's answer."""
    texts = {
        "pokemon": files(
            species=[(*s[:2], t, "", m, "", "") for s, (t, m) in zip(SPECIES, TWINS, strict=True)]
        )["pokemon"]
    }
    folder = written(texts)
    before = pokeclass.review(game=folder).pokemon
    scrambled = builtin()
    for fit in scrambled.dual.fits.values():
        for weights in (fit.per_class, fit.bias, *(clue.votes for clue in scrambled.dual.clues)):
            weights[...] = np.random.default_rng(0).random(weights.shape)
    monkeypatch.setattr("pokeclass.typings.dual_fitting.builtin", lambda: scrambled)
    assert pokeclass.review(game=folder).pokemon == before
    for fit in scrambled.dual.fits.values():
        fit.shared[...] = 0
    assert pokeclass.review(game=folder).pokemon != before


TWINS = [("FIRE", "EMBER"), ("WATER", "SURF"), ("GRASS", "ABSORB")] * 2


@pytest.mark.parametrize("damage", [("chart", {}), ("species", []), ("moves", 1), ("name", None)])
def test_a_damaged_game_in_a_model_file_is_refused(cli, damage):
    cli("train --model dual --split none --game", written(files()))
    document = json.loads(Path("pokeclass-model.json").read_text())
    document["game"].update([damage])
    Path("pokeclass-model.json").write_text(json.dumps(document))
    assert cli("predict 1").refused("damaged")
