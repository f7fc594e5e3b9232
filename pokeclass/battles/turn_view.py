"""What `battle` prints after each line."""

from collections.abc import Iterator

from rich.console import RenderableType

from pokeclass.answers.prediction import Prediction
from pokeclass.answers.view import probe_lines
from pokeclass.display.output import chance
from pokeclass.display.widgets import plain

_ATTACKS_SHOWN = 3


def turn_lines(prediction: Prediction) -> Iterator[RenderableType]:
    """What a player can take in between two turns."""
    likeliest = [t for t in (prediction.typings or [])[:_ATTACKS_SHOWN] if t.probability]
    belief = ", ".join(f"{'/'.join(t.types)} {chance(t.probability, digits=0)}" for t in likeliest)
    known = "/".join(prediction.actual or ())
    yield plain(f"{prediction.name or 'Unknown Pokémon'}: {known or belief}", "bold")
    best = [(a.type, a.expected_multiplier) for a in prediction.attacks or ()]
    if prediction.matchups:
        best = sorted(prediction.matchups.items(), key=lambda pair: -pair[1])
    if prediction.my_moves:
        best = [(m.move, m.expected_multiplier or 0) for m in prediction.my_moves if m.type]
    shown = ", ".join(f"{name} x{times:.3g}" for name, times in best[:_ATTACKS_SHOWN])
    yield plain(f"Best {'moves' if prediction.my_moves else 'attacks'}: {shown or 'none'}")
    yield from probe_lines(prediction)
