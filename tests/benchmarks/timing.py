"""Two pieces of work are timed in turn here, and one row of a table is printed about them."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
import tracemalloc
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple

_POKECLASS = str(Path(sys.executable).with_name("pokeclass"))
AGAINST_PEER = ("work", "pokeclass, s", "peer, s", "ratio", "peak MB, ours / peer")
AGAINST_OTHER = ("work", "s", "against, s", "ratio", "peak MB")

most_rounds = ContextVar("most_rounds", default=9)

# A child's peak memory starts from its parent's, so a small process does the launching.
_LAUNCHER = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
open(sys.argv[1], "w").write(f"{time.perf_counter() - start} {usage.ru_maxrss}")
sys.exit(os.waitstatus_to_exitcode(status))
"""


class Run(NamedTuple):
    seconds: float
    megabytes: float
    result: object


def process(*arguments, stdin="", code=0):
    """The result is the process's output, or its message if it is expected to fail with `code`."""

    def run():
        with tempfile.NamedTemporaryFile("r") as figures:
            words = list(map(os.fspath, arguments))
            launch = [sys.executable, "-S", "-c", _LAUNCHER, figures.name, *words]
            done = subprocess.run(launch, input=stdin, capture_output=True, text=True)
            if done.returncode != code:
                sys.exit(f"{' '.join(words)} ended with {done.returncode}.\n{done.stderr}")
            seconds, peak = map(float, figures.read().split())
        megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
        return Run(seconds, megabytes, done.stderr if code else done.stdout)

    return run


def command(line, **options):
    return process(_POKECLASS, *line.split(), **options)


def in_turn(*steps):
    """The steps' times add up, and the result is the last one's."""

    def run():
        runs = [step() for step in steps]
        return Run(sum(r.seconds for r in runs), max(r.megabytes for r in runs), runs[-1].result)

    return run


def call(function):
    tracemalloc.start()
    function()
    megabytes = tracemalloc.get_traced_memory()[1] / 2**20
    tracemalloc.stop()

    def run():
        start = time.perf_counter()
        result = function()
        return Run(time.perf_counter() - start, megabytes, result)

    return run


def header(*titles):
    print("\n| " + " | ".join(titles) + " |\n" + "|---" * len(titles) + "|")


def row(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def race(work, ours, theirs, agree, rounds=9):
    """A first round warms the caches and checks the answers. It counts only if none follows."""
    mine, peer = ours(), theirs()
    if not agree(mine.result, peer.result):
        sys.exit(f"The answers differ for {work}.")
    pairs = [(ours().seconds, theirs().seconds) for _ in range(min(rounds, most_rounds.get()))]
    pairs = pairs or [(mine.seconds, peer.seconds)]
    seconds = [f"{statistics.median(side):.3f}" for side in zip(*pairs, strict=True)]
    ratio = statistics.median(a / b for a, b in pairs)
    row(work, *seconds, f"{ratio:.2f}", f"{mine.megabytes:.0f} / {peer.megabytes:.0f}")
