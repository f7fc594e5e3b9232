"""The nine official generations give values that are worked out by hand from their rules."""

import json
from pathlib import Path

import pytest

import pokeclass
from pokeclass.game.sources.official import official


@pytest.mark.parametrize(
    ("game", "move", "defender", "then", "today"),
    [
        ("gen1", "lick", "alakazam", 0, 2),
        ("gen1", "bite", "alakazam", 1, 2),
        ("gen1", "ice beam", "charmander", 1, 0.5),
        ("gen1", "sludge", "pinsir", 2, 1),
        ("gen1", "earthquake", "magneton", 2, 4),
        ("gen3", "brick break", "clefable", 2, 0.5),
        ("gen3", "earthquake", "gengar", 0, 2),
        ("gen3", "crunch", "metagross", 1, 2),
        ("gen4", "tackle", "rotom-wash", 0, 1),
    ],
)
def test_the_rules_are_those_of_the_time(game, move, defender, then, today):
    found = [pokeclass.matchup(defender, my_moves=move, game=g)[0] for g in (game, None)]
    assert [m.my_moves[0].expected_multiplier for m in found] == [then, today]
    assert [m.game for m in found] == [game, "gen9"]


def test_lightning_rod_gives_immunity_only_from_generation_v():
    found = (pokeclass.matchup("water", ability="lightning rod", game=g) for g in ("gen4", "gen5"))
    assert [m.matchups["Electric"] for (m,) in found] == [2, 0]


def test_hits_go_by_the_generation_s_chart(cli):
    hits = "--hit fire=super --hit poison=none --hit dark=resisted --hit fighting=super"
    (then,), (today,) = (cli(f"scout {hits} --json --game", g).json for g in ("gen3", "gen9"))
    assert then["typing"] == ["Steel"]
    assert "Fairy" not in json.dumps(then)
    left = {frozenset(t["types"]) for t in today["typings"] if t["probability"] > 0.01}
    assert left == {frozenset(["Dark", "Steel"]), frozenset(["Fighting", "Steel"])}


@pytest.mark.parametrize(("game", "may_be_both"), [("gen1", True), ("gen2", False)])
@pytest.mark.parametrize("said", ["super", "resisted"])
def test_the_first_games_misreport_a_weakness_that_is_also_resisted(game, may_be_both, said):
    # Grass on Water/Flying is 2 × ½.
    hits = {"grass": said, "electric": 4}
    fight = pokeclass.battle(game=game)
    if may_be_both:
        (seen,) = pokeclass.scout(hits=hits, game=game).predictions
        assert set(seen.typing) == {"Water", "Flying"}
    else:
        fight.say("hit electric=4")
        with pytest.raises(pokeclass.PokeclassError, match="No typing"):
            fight.say(f"hit grass={said}")


@pytest.mark.parametrize("name", ["gen3", "Generation III", "firered", "Pokémon Emerald"])
def test_ways_to_name_a_generation(cli, name):
    assert cli("matchup pikachu --json --game", name).json[0]["game"] == "gen3"


def test_the_environment_names_the_game_and_the_option_wins(cli, monkeypatch):
    monkeypatch.setenv("POKECLASS_GAME", "gen2")
    assert cli("predict clefable --json").json[0]["actual"] == ["Normal"]
    assert cli("predict clefable --json --game gen6").json[0]["actual"] == ["Fairy"]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("matchup fairy --game gen3", 'gen3 has no type "fairy"'),
        ("matchup steel/flying --game gen1", 'gen1 has no type "steel"'),
        ("matchup garchomp --game gen3", 'gen3 has no Pokémon "garchomp"'),
        ("predict sylveon --game gen5", 'gen5 has no Pokémon "sylveon"'),
        ("matchup mew --my-move moonblast --game gen3", 'gen3 has no move "moonblast"'),
        ("scout --hit dark=super --game gen1", 'gen1 has no type "dark"'),
        ("matchup mew --ability levitate --game gen2", 'gen2 has no ability "levitate"'),
        ("matchup mew --item 'air balloon' --game gen4", 'gen4 has no item "air balloon"'),
        ("matchup mew --tera fire --game gen8", "no Tera type"),
        ("matchup mew --game gen10", "Unknown game"),
        ("matchup mew --game fire-rad", "Did you mean"),
    ],
)
def test_what_a_game_lacks_is_said(cli, line, words):
    assert cli(line).refused(words)


@pytest.mark.parametrize("number", range(1, 9))
def test_answers_name_only_the_game_s_types(number):
    game = official(number)
    answers = pokeclass.predict(None, 35, 82, game=game).predictions
    answers += pokeclass.scout(moves="bite,growl", game=game).predictions
    for answer in answers:
        assert set(answer.probabilities) == {a.type for a in answer.attacks} == set(game.types)
        assert sum(answer.probabilities.values()) == pytest.approx(1)
    assert len(game.types) == (15 if number == 1 else 17 if number < 6 else 18)


def test_a_model_keeps_its_generation(cli):
    report = cli("train --model dual --game gen2 --split 30% --json").json
    assert report["game"] == json.loads(Path("pokeclass-model.json").read_text())["game"]["name"]
    assert report["test"]["typing_accuracy"] > report["test"]["move_rule"]["typing_accuracy"]
    (answer,) = cli("predict clefable --json").json
    assert (answer["game"], answer["actual"]) == ("gen2", ["Normal"])
    assert cli("predict clefable --game gen5").refused("gen2", "gen5")


def test_an_older_format_means_generation_ix(cli):
    old = Path(__file__).parents[1] / "fixtures" / "format-1" / "tied.json"
    assert cli("predict 503 --json --model-file", old).json[0]["game"] == "gen9"
    assert cli("predict 7 --game gen1 --model-file", old).refused("gen9", "gen1")


@pytest.mark.parametrize("name", ["Struggle Bug", "Conversion 2"])
def test_a_later_move_is_not_read_as_an_older_one(name):
    assert (official(1).find_move(name), official(5).find_move(name).name) == (None, name)
