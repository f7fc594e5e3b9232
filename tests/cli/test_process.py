"""What only a real process shows: imports, encodings, pipes, terminals and completion."""

import contextlib
import os
import re
import subprocess
import sys

import pytest

from tests.helpers import SAMUROTT

COMMAND = [sys.executable, "-m", "pokeclass"]
COMPLETION = {
    "_POKECLASS_COMPLETE": "complete_bash",
    "COMP_WORDS": "pokeclass train --model t",
    "COMP_CWORD": "3",
}


def process(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **variables):
    command, environment = [*COMMAND, *line.split()], os.environ | variables
    return subprocess.run(
        command, stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr, env=environment
    )


@pytest.mark.parametrize(
    ("line", "variables", "shown", "absent"),
    [
        ("--help", {}, b"scout", {"numpy", "pandas"}),
        ("plot boundary -h", {}, b"--out", {"numpy", "pandas"}),
        ("--version", {}, b"pokeclass 1.", {"numpy", "pandas"}),
        ("", COMPLETION, b"tied", {"numpy", "pandas"}),
        (f"predict --stats {SAMUROTT}", {}, b"78.4%", {"pandas"}),
        ("train", {}, b"54 of 70", {"matplotlib", "sklearn", "scipy", "openpyxl"}),
    ],
)
def test_heavy_imports_wait_until_needed(cli, line, variables, shown, absent):
    cli("train")
    done = process(line, PYTHONPROFILEIMPORTTIME="1", **variables)
    imported = set(re.findall(r"\| +(\w+)", done.stderr.decode()))
    assert shown in done.stdout
    assert "typer" in imported
    assert not absent & imported


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_narrow_terminal_encoding(cli, encoding):
    cli("train")
    table = process("predict 29", PYTHONIOENCODING=encoding)
    assert (table.returncode, b"Nidoran?" in table.stdout, b"####" in table.stdout) == (
        0,
        True,
        True,
    )
    assert (
        "Nidoran♀".encode() in process("predict 29 --format csv", PYTHONIOENCODING=encoding).stdout
    )


@pytest.mark.parametrize(("line", "code"), [("train", 0), ("train --json --min-accuracy 1", 3)])
def test_closed_pipe_is_quiet_and_keeps_the_exit_code(line, code):
    reading, writing = os.pipe()
    os.close(reading)
    done = process(line, stdout=writing)
    os.close(writing)
    assert done.returncode == code
    assert b"Error" not in done.stderr


def test_same_call_gives_the_same_bytes():
    line = "train --types all --features traits --cv 2 --json --no-save"
    first, second = (process(line, PYTHONHASHSEED=seed).stdout for seed in "12")
    assert first == second != b""


def test_no_color(cli):
    cli("train")
    variables = {"FORCE_COLOR": "1", "TERM": "xterm-256color"}
    assert b"[38;" in process("predict 503", **variables).stdout
    assert b"[38;" not in process("predict 503", NO_COLOR="1", **variables).stdout


def test_progress_shows_on_a_terminal_only():
    pty = pytest.importorskip("pty")
    line = "train --features traits --no-save"
    screen, terminal = pty.openpty()
    command = [*COMMAND, *line.split()]
    shown = b""
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=terminal, env=os.environ | {"TERM": "xterm"}
    ):
        os.close(terminal)
        with contextlib.suppress(OSError):
            while chunk := os.read(screen, 4096):
                shown += chunk
    os.close(screen)
    assert b"Tuning" in shown
    assert process(line).stderr == b""
