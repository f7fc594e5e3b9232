"""`battle` prints these lines, which a player can take in between two turns."""

from collections.abc import Iterator

from rich.console import RenderableType

from pokeclass.battles.advice_view import probe_lines
from pokeclass.battles.prediction import DexPrediction
from pokeclass.battles.turn import ListedMember, MetFoe, PartyMember, Turn
from pokeclass.battles.words import WORDS
from pokeclass.display.output import chance
from pokeclass.display.widgets import plain

_MOST_SHOWN = 3
_NO_PARTY = f"Your party is empty. Add a member with: party {WORDS['party']}"


def turn_lines(turn: Turn) -> Iterator[RenderableType]:
    if turn.foes is not None:
        yield from map(_foe_line, turn.foes) if turn.foes else ["No foe has been named yet."]
        return
    if turn.members is not None:
        yield from map(_member_line, turn.members) if turn.members else [_NO_PARTY]
        return
    prediction = turn.prediction
    likeliest = [t for t in (prediction.typings or [])[:_MOST_SHOWN] if t.probability]
    belief = ", ".join(f"{'/'.join(t.types)} {chance(t.probability, digits=0)}" for t in likeliest)
    known = "/".join(prediction.actual or ())
    yield plain(f"{prediction.name or 'Unknown Pokémon'}: {known or belief}", "bold")
    yield plain(_best_moves(prediction) if prediction.my_moves else _best_attacks(prediction))
    yield from probe_lines(prediction)
    if turn.party:
        yield plain(_send_in(turn.party[0]))


def _foe_line(foe: MetFoe) -> RenderableType:
    sureness = "" if foe.probability == 1 else f" {chance(foe.probability, digits=0)}"
    return plain(f"{foe.name}: {'/'.join(foe.typing)}{sureness}")


def _member_line(member: ListedMember) -> RenderableType:
    typing, out = "/".join(member.typing) or "typing unknown", ", out now" * member.is_out
    return plain(f"{member.name} ({typing}{out}): {', '.join(member.moves)}")


def _best_attacks(prediction: DexPrediction) -> str:
    best = [(a.type, a.expected_multiplier) for a in prediction.attacks or ()]
    if prediction.matchups:
        best = sorted(prediction.matchups.items(), key=lambda pair: -pair[1])
    return "Best attacks: " + ", ".join(
        f"{name} x{times:.3g}" for name, times in best[:_MOST_SHOWN]
    )


def _best_moves(prediction: DexPrediction) -> str:
    """The power is shown because it sets the order, which the multipliers alone would not."""
    best = [move for move in prediction.my_moves or () if move.type][:_MOST_SHOWN]
    shown = (
        f"{m.move} x{m.expected_multiplier:.3g} ({'' if place else 'power '}{m.expected_power:.0f})"
        for place, m in enumerate(best)
    )
    return f"Best moves: {', '.join(shown) or 'none'}"


def _send_in(member: PartyMember) -> str:
    attack = f"with {member.move} (power {member.expected_power:.0f})"
    if not member.expected_power:
        attack = "though no move of your party can hurt the foe"
    if not member.typing:
        return f"Send in: {member.name}, {attack}. Without its typing, what it takes is not known"
    mean, most = f"x{member.takes:.3g}", f"x{member.takes_at_most:.3g}"
    takes = f"{mean} at worst" if mean == most else f"{mean} on average"
    if member.takes_at_most > member.takes and mean != most:
        takes += f", {most} at most"
    return f"Send in: {member.name}, {attack}. It takes {takes}"
