"""A game of five types exists only here, in the same process as the official one."""

import random

import pytest

import pokeclass
from pokeclass.game.rules import Effect, Game, Move
from pokeclass.game.species import Species

TYPES = ("Ash", "Brine", "Clay", "Dusk", "Echo")


def invented():
    """Each type beats the next and is resisted by the one after. Echo cannot touch Clay."""
    chart = {
        attack: dict(zip(TYPES[n:] + TYPES[:n], (1.0, 2.0, 0.5, 1.0, 1.0), strict=True))
        for n, attack in enumerate(TYPES)
    }
    chart["Echo"]["Clay"] = 0.0
    moves = [Move(f"{t} {word}", t, "Special", 60) for t in TYPES for word in ("Jab", "Ray", "Orb")]
    generator, species = random.Random(0), []
    for number in range(1, 91):
        typing = generator.sample(TYPES, 1 + number % 2)
        own = [move.name for move in moves if move.type in typing]
        known = {*own, generator.choice(moves).name}
        species.append(Species(number, f"Beast{number}", tuple(typing), moves=tuple(sorted(known))))
    return Game(
        name="Five",
        types=TYPES,
        chart=chart,
        moves={move.name: move for move in moves},
        abilities=("Damp Fur",),
        effects=(
            Effect("defender", "Damp Fur", "Ash", "", "announces", "0"),
            Effect("move", "Dusk Orb", "", "Ash", "charts", "2"),
        ),
        dex="five",
        species=tuple(species),
    )


FIVE = invented()


@pytest.fixture(scope="module")
def report():
    return pokeclass.train(model="dual", features="moves", game=FIVE, split=61)


def test_it_is_fitted_and_predicts_in_its_own_types(report):
    assert (report.test.rows, tuple(report.classifier.types)) == (30, TYPES)
    assert report.test.typing_accuracy > 0.9
    (answer,) = report.classifier.predict("beast61").predictions
    assert set(answer.typing) == set(answer.actual)
    assert tuple(answer.matchups) == TYPES


def test_it_is_scouted_by_its_own_chart():
    hits = {"echo": "none", "ash": 1}
    (seen,) = pokeclass.scout(moves="clay jab", hits=hits, game=FIVE).predictions
    # Clay resists Ash, so only Brine beside it brings that back to 1.
    assert (set(seen.typing), seen.typings[0].probability) == ({"Brine", "Clay"}, pytest.approx(1))
    assert tuple(seen.attacks[0]) == ("Brine", pytest.approx(2))


def test_its_effects_are_its_own_and_the_official_game_is_untouched():
    (plain,) = pokeclass.matchup("ash/brine", my_moves="dusk orb,dusk jab", game=FIVE)
    assert plain.matchups == {"Ash": 2, "Brine": 1, "Clay": 1, "Dusk": 0.5, "Echo": 1}
    assert [move.expected_multiplier for move in plain.my_moves] == [2, 0.5]
    assert pokeclass.matchup("brine", ability="damp fur", game=FIVE)[0].matchups["Ash"] == 0
    assert pokeclass.matchup("zapdos")[0].matchups["Ground"] == 0
    with pytest.raises(pokeclass.PokeclassError, match="Dusk Orb"):
        pokeclass.matchup("water", my_moves="Dusk Orb")
