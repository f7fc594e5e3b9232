"""Errors and notes share this wording, and one class of error."""

from collections.abc import Iterable, Sequence
from contextvars import ContextVar
from itertools import islice

_EXAMPLES = 5
_LONGEST_QUOTE = 60
# The keywords whose option has another name.
_FLAGS = {
    "columns": "--column",
    "descent": "--solver gd",
    "egg_groups": "--egg-group",
    "hits": "--hit",
    "moves": "--move",
    "my_moves": "--my-move",
    "n": "-n",
    "path": "--model-file",
}

on_command_line = ContextVar("on_command_line", default=False)


class PokeclassError(Exception):
    """A call was wrong or its input bad. The message gives the cause and the fix."""


def option(keyword: str, value: object = ...) -> str:
    """Write an argument as its user would: `--split none`, or `split=None` in Python."""
    if not on_command_line.get():
        return keyword if value is ... else f"{keyword}={value!r}"
    flag = _FLAGS.get(keyword, "--" + keyword.replace("_", "-"))
    if value is ... or isinstance(value, bool):
        return flag if value else flag.replace("--", "--no-")
    if isinstance(value, dict):
        return " ".join(f"{flag} {name}={item}" for name, item in value.items())
    return f"{flag} {'none' if value is None else value}"


def wrong_value(keyword: str, value: object, wanted: str) -> PokeclassError:
    return PokeclassError(f"{option(keyword)} is {value}. Give {wanted}.")


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def quote(text: str) -> str:
    return f'"{text}"' if len(text) <= _LONGEST_QUOTE else f'"{text[:_LONGEST_QUOTE]}..."'


def some(items: Sequence[str], most: int = _EXAMPLES) -> str:
    """List the first few items and count the rest, so that many notes fold into one."""
    return some_of(items, len(items), most)


def some_of(items: Iterable[str], total: int, most: int = _EXAMPLES) -> str:
    shown = ", ".join(islice(items, most))
    return shown if total <= most else f"{shown} and {total - most:,} more"


def needs_extra(job: str, extra: str, package: str) -> PokeclassError:
    return PokeclassError(
        f"{job} needs the {extra} extra. Install it with: pip install {package} "
        f'(or, in a checkout, pip install ".[{extra}]")'
    )
