"""Time two pieces of work in turn, and print one table row about them."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path
from typing import NamedTuple

POKECLASS = str(Path(sys.executable).with_name("pokeclass"))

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


def process(*command, stdin=""):
    def run():
        with tempfile.NamedTemporaryFile("r") as figures:
            launch = [sys.executable, "-S", "-c", _LAUNCHER, figures.name, *map(os.fspath, command)]
            done = subprocess.run(launch, input=stdin, capture_output=True, text=True, check=True)
            seconds, peak = map(float, figures.read().split())
        return Run(seconds, peak / (2**20 if sys.platform == "darwin" else 2**10), done.stdout)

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


def race(work, ours, theirs, target, agree, rounds=9):
    mine, peer = ours(), theirs()
    if not agree(mine.result, peer.result):
        sys.exit(f"The answers differ for {work}.")
    pairs = [(ours().seconds, theirs().seconds) for _ in range(rounds)]
    seconds = [statistics.median(side) for side in zip(*pairs, strict=True)]
    ratio = statistics.median(a / b for a, b in pairs)
    verdict = "" if ratio <= target else ", missed"
    print(
        f"| {work} | {seconds[0]:.3f} | {seconds[1]:.3f} | {ratio:.2f} | ≤ {target:.2f}{verdict} "
        f"| {mine.megabytes:.0f} / {peer.megabytes:.0f} |",
        flush=True,
    )
