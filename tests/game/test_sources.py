"""A new source of games is one function and one line in the list of sources."""

from pathlib import Path

import pytest

from pokeclass.game import sources
from pokeclass.game.rules import Game, Move
from pokeclass.game.species import Species
from tests.game.folders import files, written

TYPES = ("Rock", "Paper", "Scissors")


def open_hands(text, encoding):
    """Each line of a .hands file is a name and a type."""
    if not text.endswith(".hands"):
        return None
    lines = map(str.split, Path(text).read_text(encoding).splitlines())
    return Game(
        name=Path(text).stem,
        types=TYPES,
        chart={
            a: {d: 2.0 if d == TYPES[n - 1] else 1.0 for d in TYPES} for n, a in enumerate(TYPES)
        },
        moves={f"{t} Throw": Move(f"{t} Throw", t, "Physical", 50) for t in TYPES},
        species=tuple(
            Species(number, name, (its_type,), moves=(f"{its_type} Throw",))
            for number, (name, its_type) in enumerate(lines, 1)
        ),
        generation=3,
    )


@pytest.fixture
def hands(monkeypatch, write):
    listed = [*sources.SOURCES, sources.Source("a .hands file", open_hands)]
    monkeypatch.setattr(sources, "SOURCES", listed)
    return write("".join(f"Hand{n} {TYPES[n % 3]}\n" for n in range(30)), "duel.hands")


def test_every_command_works_in_a_new_source_s_game(cli, hands):
    (rock,) = cli("matchup hand0 --json --game", hands).json
    assert (rock["game"], rock["matchups"]) == ("duel", {"Rock": 1, "Paper": 2, "Scissors": 1})
    assert cli("scout --move 'paper throw' --json --game", hands).json[0]["predicted"] == "Paper"
    review = cli("review --strict --json --game", hands).json
    assert (review["typing_accuracy"], {each["own"] for each in review["pokemon"]}) == (1, {"new"})
    assert cli("battle --game", hands, stdin="foe hand1\n").code == 0
    assert cli("matchup rock --game nothing").refused("Unknown game", "a .hands file")


def test_a_generation_s_rules_do_not_bring_its_shipped_data(cli, hands):
    assert cli("train --model dual --split none --game", hands).code == 0
    answer = cli("predict hand2 --json --game", hands).json
    Path(hands).unlink()
    assert cli("predict hand2 --json").json == answer
    assert (answer[0]["typing"], answer[0]["game"]) == (["Scissors"], "duel")
    assert cli("predict treecko").refused("duel has no Pokémon")
    assert cli("predict 1 --game gen3").refused("duel", "gen3")


def test_the_first_source_that_knows_a_name_opens_it(cli):
    Path("empty").mkdir()
    Path("ruby").mkdir()
    names = written(files(), "emerald"), written(files(), "gen3"), "gen3/", "ruby"
    assert [sources.game_named(name).is_shipped for name in names] == [False, True, False, True]
    assert cli("matchup fire --game empty").refused("holds no game", "PBS/pokemon.txt")
