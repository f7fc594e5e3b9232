"""At a terminal, work that takes a while shows a bar, which makes way for whatever is printed."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from pokeclass.cli import terminal
from pokeclass.reporting import holding, showing_progress

# Work that reports no steps, such as reading a long file, gets its bar after so many seconds.
_PATIENCE = 1.0


@contextmanager
def progress_bar() -> Iterator[None]:
    if not sys.stderr.isatty() or terminal.clear_line.get():
        yield
        return
    from threading import RLock, Timer

    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn

    bar = Progress(
        "{task.description}",
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        console=Console(file=terminal.unguarded(sys.stderr)),
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    job, lock, timers = bar.add_task("Working", total=None), RLock(), list[Timer]()

    def start(owner: Timer | None = None) -> None:
        with lock:
            if owner is None or owner in timers:
                bar.start()

    def show(task: str, share: float) -> None:
        bar.update(job, description=task, completed=share, total=1)
        start()

    def stop(waits_again: bool) -> None:
        with lock:
            while timers:
                timers.pop().cancel()
            # Stopping a bar that never started would leave an empty line on a dumb terminal.
            if bar.live.is_started:
                bar.stop()
            if waits_again:
                timers.append(timer := Timer(_PATIENCE, lambda: start(timer)))
                timer.start()

    try:
        stop(waits_again=True)
        with showing_progress(show), holding(terminal.clear_line, stop):
            yield
    finally:
        stop(waits_again=False)
