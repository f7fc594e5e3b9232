"""Typer lacks plain help in groups, and options that several commands take as one value."""

import sys
from collections.abc import Callable
from contextlib import nullcontext
from functools import wraps
from inspect import Parameter, Signature, isfunction, signature
from typing import Any

from typer import Typer
from typer.core import TyperCommand

from pokeclass.cli.progress import progress_bar


class GroupedHelp(TyperCommand):
    """Typer groups options only in its Rich help, which is slow to load."""

    def format_options(self, ctx: Any, formatter: Any) -> None:
        groups: dict[str, list[tuple[str, str]]] = {"Arguments": [], "Options": []}
        for parameter in self.get_params(ctx):
            if record := parameter.get_help_record(ctx):
                title = getattr(parameter, "rich_help_panel", None)
                groups.setdefault(title or f"{parameter.param_type_name.title()}s", []).append(
                    record
                )
        for title, records in groups.items():
            if records:
                with formatter.section(title):
                    formatter.write_dl(records)


def _waits_for_typing(command: Callable[..., None]) -> bool:
    reads_input = command.__name__ == "battle" or "-" in sys.argv
    return reads_input and sys.stdin is not None and sys.stdin.isatty()


def add_command(app: Typer, function: Callable[..., None]) -> None:
    """A parameter annotated `Annotated[T, f]`, where f is a function, stands for f's options."""
    written = signature(function).parameters
    groups = {
        name: group
        for name, parameter in written.items()
        if isfunction(group := getattr(parameter.annotation, "__metadata__", [None])[0])
    }
    parameters = [
        each.replace(kind=Parameter.KEYWORD_ONLY)
        for name, parameter in written.items()
        for each in (signature(groups[name]).parameters.values() if name in groups else [parameter])
    ]

    @wraps(function)
    def call(**given: Any) -> None:
        with nullcontext() if _waits_for_typing(function) else progress_bar():
            for name, group in groups.items():
                given[name] = group(**{key: given.pop(key) for key in signature(group).parameters})
            function(**given)

    call.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    call.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    app.command(cls=GroupedHelp)(call)
