"""What a list of moves says of a type is put into a designer's words."""

from collections.abc import Sequence

from pokeclass.game.rules import Game


def move_reason(
    game: Game, is_taught: bool, names: Sequence[str], label: str, is_for: bool
) -> str | None:
    known = [move for move in map(game.find_move, names) if move and not move.type_varies]
    attacks, its_type = [move for move in known if move.is_attack], game.find_type(label)
    own = sorted((move for move in known if move.type == its_type), key=lambda m: -m.usual_power)
    hits, learns = (
        [move for move in own if move.is_attack],
        "can be taught" if is_taught else "learns",
    )
    if not (known and its_type) or (is_for and not own):
        return None
    if not is_for and not hits:
        # A move that is not known may be such an attack.
        is_sure = all(map(game.find_move, names))
        return f"It {learns} no {label} attack." if is_sure else None
    # Half of all its attacks are not few, whatever another type has.
    if not is_for and 2 * len(hits) >= len(attacks):
        return None
    if not is_for and its_type == game.common_type:
        return f"Its {label} attacks count for little, since nearly every species has some."
    shown = hits or own
    listed = " and ".join(move.name for move in shown[:2])
    if is_for and (len(shown) == 1 or not hits):
        noun = ("attack" if hits else "move") + "s" * (len(shown) > 1)
        return f"It {learns} the {label} {noun} {listed}."
    whole = (
        f"the {len(attacks)} attacks it can be taught"
        if is_taught
        else f"its {len(attacks)} attacks"
    )
    share = f"{'' if is_for else 'Only '}{len(hits)} of {whole} {'are' if hits[1:] else 'is'}"
    return f"{share} {label}" + (f", such as {listed}." if hits[2:] else f": {listed}.")
