"""The official game, from the files that ship with the package."""

from functools import cache

from pokeclass.game.files import data_rows
from pokeclass.game.rules import Effect, Form, Game, Move


@cache
def official() -> Game:
    (_, *types), *chart = data_rows("type-chart.csv")
    return Game(
        name="gen9",
        types=tuple(types),
        chart={attack: dict(zip(types, map(float, row), strict=True)) for attack, *row in chart},
        moves={
            name: Move(name, its_type, category, int(power), traits, float(strikes))
            for name, its_type, category, power, traits, strikes in data_rows("moves.csv")[1:]
        },
        abilities=tuple(name for (name,) in data_rows("abilities.csv")[1:]),
        effects=tuple(Effect(*row) for row in data_rows("effects.csv")[1:]),
        common_type="Normal",
        dex="national",
        forms=tuple(Form(*row) for row in data_rows("forms.csv")[1:]),
    )
