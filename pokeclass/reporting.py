"""Work deep in the package reaches its caller through notes and progress."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import TypeVar

T = TypeVar("T")


@dataclass
class _Progress:
    show: Callable[[str, float], None]
    # The stretch of the whole job that the running step stands for.
    span: tuple[float, float] = (0.0, 1.0)

    def part(self, start: float, end: float) -> "_Progress":
        low, high = self.span
        return _Progress(self.show, (low + start * (high - low), low + end * (high - low)))


_notes: ContextVar[list[str] | None] = ContextVar("notes", default=None)
_progress: ContextVar[_Progress | None] = ContextVar("progress", default=None)


@contextmanager
def holding(variable: ContextVar[T], value: T) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)


def note(*messages: str) -> None:
    """Tell the user, once, something that does not stop the work."""
    if (notes := _notes.get()) is not None:
        notes.extend(message for message in messages if message not in notes)


@contextmanager
def collecting_notes() -> Iterator[list[str]]:
    """Collect the block's notes. They go no further, so ignoring the list silences them."""
    notes: list[str] = []
    with holding(_notes, notes):
        yield notes


@contextmanager
def showing_progress(show: Callable[[str, float], None]) -> Iterator[None]:
    """`show` is told what is being done, and the share of the whole job that is finished."""
    with holding(_progress, _Progress(show)):
        yield


@contextmanager
def portion(start: float, end: float) -> Iterator[None]:
    """The block is this part of the running step."""
    whole = _progress.get()
    with holding(_progress, whole and whole.part(start, end)):
        yield


def tracked(task: str, steps: Sequence[T]) -> Iterator[T]:
    """Yield the steps of a long task. A task inside one of them divides that step further."""
    if (progress := _progress.get()) is None or len(steps) < 2:
        yield from steps
        return
    # A generator may be dropped half way, so it changes the value and sets no variable.
    whole = replace(progress)
    for done, step in enumerate(steps):
        progress.span = whole.part(done / len(steps), (done + 1) / len(steps)).span
        progress.show(task, progress.span[0])
        yield step
    progress.span = whole.span
