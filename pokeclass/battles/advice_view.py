"""An answer that is shown in full ends with its attacks, its moves and its next probe."""

from collections.abc import Iterator

from rich.console import RenderableType

from pokeclass.battles.prediction import DexPrediction
from pokeclass.battles.view import ranked_moves, weaknesses
from pokeclass.display.widgets import plain, table

_ATTACKS_SHOWN = 3
_BITS_WORTH_A_TURN = 0.05


def attack_lines(prediction: DexPrediction) -> Iterator[RenderableType]:
    if prediction.matchups:
        yield weaknesses(prediction.matchups)
    elif prediction.attacks and not prediction.my_moves:
        rows = (
            [
                a.type,
                f"x{a.expected_multiplier:.2f}",
                f"{a.super_effective:.0%}",
                f"{a.no_effect:.0%}",
            ]
            for a in prediction.attacks[:_ATTACKS_SHOWN]
        )
        yield from ("", table(["Best attacks", "Damage", "Super effective", "No effect"], rows))


def choice_lines(prediction: DexPrediction) -> Iterator[RenderableType]:
    if prediction.my_moves:
        yield from ("", ranked_moves(prediction.my_moves))
    yield from probe_lines(prediction)


def probe_lines(prediction: DexPrediction) -> Iterator[RenderableType]:
    if not prediction.attacks or prediction.matchups:
        return
    if (probe := prediction.next_probe) and probe.bits >= _BITS_WORTH_A_TURN:
        yield plain(f"Next probe: {probe.name}, expected to tell {probe.bits:.1f} bits")
    else:
        subject = "No attack" if prediction.my_moves is None else "None of your moves"
        yield f"{subject} can tell {'much more' if probe else 'more'}."
