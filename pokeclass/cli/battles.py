"""These commands serve a battle: battle, scout and matchup."""

import sys
from collections.abc import Iterable
from itertools import chain
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit

import pokeclass
from pokeclass.cli import options as o
from pokeclass.cli import terminal
from pokeclass.cli.progress import progress_bar
from pokeclass.messages import PokeclassError

if TYPE_CHECKING:
    from pokeclass.battles.fight import Battle

_SEEN, _RANDOMIZER = "What was seen", "Randomizer"

Moves = Annotated[
    list[str] | None, o.option("--move", "NAME", "A move that it used. Repeatable.", _SEEN)
]
Hits = Annotated[
    list[str] | None,
    o.option(
        "--hit",
        "ATTACK=RESULT",
        "What your attack did, as in fire=super. The result is super, normal, resisted, none "
        "or a multiplier. Repeatable.",
        _SEEN,
    ),
]
Abilities = Annotated[list[str] | None, o.option("--ability", "NAME", "Its ability.", _SEEN)]
Stats = Annotated[list[str] | None, o.option("--stats", "LIST", "Its six base stats.", _SEEN)]
Color = Annotated[str | None, o.option("--color", "NAME", "Its Pokédex color.", _SEEN)]
Height = Annotated[str | None, o.option("--height", "M", "Its height in metres.", _SEEN)]
Weight = Annotated[str | None, o.option("--weight", "KG", "Its weight in kilograms.", _SEEN)]
EggGroups = Annotated[
    list[str] | None, o.option("--egg-group", "NAME", "An egg group. Repeatable.", _SEEN)
]
MyMoves = Annotated[
    list[str] | None, o.option("--my-move", "MOVE", "A move of yours, to rank. Repeatable.")
]
Item = Annotated[str | None, o.option("--item", "NAME", "The item that the opponent holds.")]
MyAbility = Annotated[str | None, o.option("--my-ability", "NAME", "Your own Pokémon's ability.")]
Opponents = Annotated[
    list[str] | None,
    Argument(help="Names, numbers and typings, or - for standard input.", show_default=False),
]


def scout(
    *,
    move: Moves = None,
    hit: Hits = None,
    ability: Abilities = None,
    stats: Stats = None,
    color: Color = None,
    height: Height = None,
    weight: Weight = None,
    egg_group: EggGroups = None,
    item: Item = None,
    my_move: MyMoves = None,
    my_ability: MyAbility = None,
    file: o.File = None,
    table: Annotated[dict[str, Any], o.table("national", "none")],
    output: o.Output,
) -> None:
    """Work out an unknown opponent's typing from what you saw.

    It gives the likeliest typings, the best attacks, and the attack that would tell you most.

    \b
    pokeclass scout --move surf --move "ice beam" --hit electric=none
    """
    from pokeclass.answers.answers import streaming
    from pokeclass.answers.view import answer_tables
    from pokeclass.game.schema import DexWords

    with streaming():
        answers = pokeclass.scout(
            moves=move or (),
            ability=ability or (),
            hits=hit or (),
            my_moves=my_move or (),
            stats=o.stat_line(stats),
            color=color,
            height=height,
            weight=weight,
            egg_groups=egg_group or (),
            item=item,
            my_ability=my_ability,
            file=file,
            **table,
        )
    terminal.show(answers, output, lambda: answer_tables(answers, DexWords()))


def matchup(
    *,
    pokemon: Opponents = None,
    ability: Annotated[
        list[str] | None, o.option("--ability", "NAME", "The opponent's ability.")
    ] = None,
    tera: Annotated[str | None, o.option("--tera", "TYPE", "The opponent's Tera type.")] = None,
    item: Item = None,
    my_move: MyMoves = None,
    my_ability: MyAbility = None,
    file: o.File = None,
    table: Annotated[dict[str, Any], o.table("national")],
    output: o.Output,
) -> None:
    """Show what a Pokémon or a typing is weak to, and what it resists.

    Name several to compare them in one grid, or none to see the type chart.

    \b
    pokeclass matchup zapdos fire/flying
    """

    from pokeclass.battles.view import matchup_tables

    matchups = pokeclass.matchup(
        terminal.with_input(pokemon),
        ability=",".join(ability or ()),
        my_moves=my_move or (),
        item=item,
        my_ability=my_ability,
        tera=tera,
        file=file,
        **table,
    )
    terminal.show(matchups, output, lambda: matchup_tables(matchups))


def battle(
    *,
    notes: Annotated[
        str | None,
        Argument(
            help="A text file that saves the run, so that you can go on with it later.",
            show_default=False,
        ),
    ] = None,
    random_types: Annotated[
        bool,
        o.option("--random-types", "", "Each species' typing was drawn at random.", _RANDOMIZER),
    ] = False,
    themed_moves: Annotated[
        bool,
        o.option(
            "--themed-moves",
            "",
            "Random types, and movesets that prefer the same type.",
            _RANDOMIZER,
        ),
    ] = False,
    follow_evolutions: Annotated[
        bool,
        o.option("--follow-evolutions", "", "Random types that follow evolutions.", _RANDOMIZER),
    ] = False,
    random_abilities: Annotated[
        bool,
        o.option(
            "--random-abilities", "", "Each species' abilities were drawn at random.", _RANDOMIZER
        ),
    ] = False,
    table: Annotated[dict[str, Any], o.table("national")],
    json: Annotated[
        bool, o.option("--json", "", "Answer each line with a line of JSON.", o.OUTPUT)
    ] = False,
) -> None:
    """Follow your fights, and see each foe's likely typing.

    About the foe, say: foe NAME, saw MOVE, hit ATTACK=RESULT, ability NAME, item NAME, tera TYPE or
    type TYPING. About your side: party NAME = MOVES, me NAME, mine MOVES or my-ability NAME. Say
    next for a new fight, foes or party for a list, and undo or forget after a slip.

    \b
    pokeclass battle run.txt --game firered --random-types
    """
    from pokeclass.cli.prompt import piped_lines, typed_lines

    with pokeclass.battle(
        notes,
        random_types=random_types,
        themed_moves=themed_moves,
        follow_evolutions=follow_evolutions,
        random_abilities=random_abilities,
        **table,
    ) as fight:
        terminal.tell_notes(fight.notes)
        if sys.stdin and sys.stdin.isatty():
            # An empty line shows where the run stands.
            _answer(fight, chain([""] * (fight.has_begun and not json), typed_lines(fight)), json)
        elif not _answer(fight, piped_lines(table["encoding"]), json):
            raise Exit(2)


def _answer(fight: "Battle", lines: Iterable[str], as_json: bool) -> bool:
    """Answer each line, and return whether all of them were accepted."""
    from json import dumps

    from pokeclass.battles.turn_view import turn_lines
    from pokeclass.battles.words import parse_line

    told, all_accepted = set[str](), True
    for line in lines:
        try:
            with progress_bar():
                turn = fight.say(line)
        except PokeclassError as error:
            all_accepted = False
            terminal.tell("Error", str(error))
            sys.stdout.write(f"{dumps({'error': str(error)})}\n" if as_json else "")
            continue
        # A note that still holds is not repeated. Each undo says what it took back.
        told = set() if parse_line(line)[0] == "undo" else told
        terminal.tell_notes(note for note in turn.notes if note not in told)
        told = set(turn.notes)
        terminal.draw([dumps(turn.as_json())] if as_json else turn_lines(turn))
    return all_accepted
