"""The command line parses, calls and shows.

Commands import their work when they run, so that help and completion load neither NumPy nor pandas.
"""

import atexit
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from pokeclass import __version__
from pokeclass.cli import terminal
from pokeclass.cli.command import add_command
from pokeclass.messages import PokeclassError, on_command_line
from pokeclass.reporting import holding

# Each command's module, in the order of the help.
_COMMANDS = {
    "train": "fitting",
    "predict": "asking",
    "evaluate": "fitting",
    "compare": "fitting",
    "review": "reviewing",
    "battle": "battles",
    "scout": "battles",
    "matchup": "battles",
    "explain": "asking",
    "sample": "asking",
    "plot": "plotting",
}


def make_app(first_word: str = "") -> typer.Typer:
    """Build just the command that is named, if one is, since all of them take Typer a while."""
    app = typer.Typer(
        no_args_is_help=True,
        # Rich's help is slow to load, and colours piped errors on some CI services.
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        add_completion=first_word not in _COMMANDS,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_pokeclass)
    for name in [first_word] if first_word in _COMMANDS else _COMMANDS:
        module = import_module(f"{__name__}.{_COMMANDS[name]}")
        if name == "plot":
            app.add_typer(module.app, name=name)
        else:
            add_command(app, getattr(module, name))
    return app


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"pokeclass {__version__}")
        raise typer.Exit


def _pokeclass(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Predict a column of your table, or a Pokémon's type, and see why.

    \b
    pokeclass train --data train.csv --label passed
    pokeclass predict --file test.csv --format submission
    pokeclass predict --builtin samurott
    """


def run(arguments: Sequence[str] | None = None) -> None:
    """An expected error becomes exit code 2 here, and nowhere else."""
    with terminal.guarded_streams(), holding(on_command_line, True):
        try:
            words = sys.argv[1:] if arguments is None else arguments
            make_app(*words[:1])(args=arguments, prog_name="pokeclass")
        except (PokeclassError, MemoryError) as error:
            is_memory = isinstance(error, MemoryError)
            terminal.tell("Error", "Out of memory. Use fewer rows." if is_memory else str(error))
            sys.exit(2)


def main() -> None:
    # Searching pandas' many objects for cycles slows a short run.
    gc.disable()
    # On matrices this small, threads cost more than they save.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Exit handlers run last to first, so every library's own still runs before this one.
    atexit.register(_leave, codes := list[int]())
    try:
        run()
    except SystemExit as stop:
        codes += [stop.code] if isinstance(stop.code, int) else []
        raise


def _leave(codes: list[int]) -> None:
    """End the process without taking every module apart. All output was flushed as written."""
    for code in codes:
        os._exit(code)
