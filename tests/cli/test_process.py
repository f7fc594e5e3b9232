"""Only a real process shows imports, encodings, pipes, terminals and completion."""

import contextlib
import errno
import io
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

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
        ("--version", {}, b"pokeclass 3.", {"numpy", "pandas"}),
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
    # A redirected table keeps its names, and is drawn in ASCII for any reader.
    assert "Nidoran♀".encode() in table.stdout
    assert b"####" in table.stdout
    assert (
        "Nidoran♀".encode() in process("predict 29 --format csv", PYTHONIOENCODING=encoding).stdout
    )


@pytest.mark.parametrize(
    ("line", "code"),
    [("train", 0), ("train --json --min-accuracy 1", 3), ("--help", 0), ("plot loss -h", 0)],
)
def test_closed_pipe_is_quiet_and_keeps_the_exit_code(line, code):
    reading, writing = os.pipe()
    os.close(reading)
    done = process(line, stdout=writing)
    os.close(writing)
    assert done.returncode == code
    assert b"Error" not in done.stderr


@pytest.mark.skipif(os.name != "posix", reason="needs a shell that can close a stream")
@pytest.mark.parametrize(
    ("line", "code", "out", "err"),
    [
        ("predict - <&-", 2, b"", b"Error: Standard input is closed"),
        ("predict 503 <&-", 0, b"Samurott", b""),
        ("predict 503 >&-", 0, b"", b""),
        ("predict 503 --json --expect normal >&-", 3, b"", b"Not met"),
        ("--help >&-", 0, b"", b""),
        ("train 2>&-", 0, b"54 of 70", b""),
        ("predict nobody 2>&-", 2, b"", b""),
        ("train --no-such-option 2>&-", 2, b"", b""),
        ("train <&- >&- 2>&-", 0, b"", b""),
    ],
)
def test_closed_standard_streams(cli, line, code, out, err):
    cli("train")
    done = subprocess.run(f"{shlex.join(COMMAND)} {line}", shell=True, capture_output=True)
    assert done.returncode == code
    for wanted, written in ((out, done.stdout), (err, done.stderr)):
        assert wanted in written if wanted else not written


@pytest.mark.parametrize(
    ("number", "code", "told"),
    [
        (errno.EINVAL, 0, ""),  # how Windows reports a closed pipe
        (errno.ENOSPC, 2, f"Error: Cannot write the result: {os.strerror(errno.ENOSPC)}.\n"),
    ],
)
@pytest.mark.parametrize("line", ["--help", "predict 503", "predict 503 --json"])
def test_failed_write(cli, line, number, code, told):
    class Failing(io.TextIOWrapper):
        def write(self, text):
            if isinstance(text, str) and text:
                raise OSError(number, os.strerror(number))
            return super().write(text)

    cli("train")
    with Failing(Path("out").open("wb")) as stream, contextlib.redirect_stdout(stream):
        assert cli(line) == (code, "", told)


def test_same_call_gives_the_same_bytes():
    line = "train --types all --features traits --cv 2 --json --no-save"
    first, second = (process(line, PYTHONHASHSEED=seed).stdout for seed in "12")
    assert first == second != b""


def test_styled_output_goes_through_rich_s_own_writer(cli, monkeypatch):
    """That writer is where Rich serves a legacy Windows console."""
    written = []
    monkeypatch.setattr("rich.console.Console.print", lambda _, part, **__: written.append(part))
    monkeypatch.setattr("rich.console.Console.capture", None)
    assert (cli("matchup zapdos").out, len(written)) == ("", 2)


def test_no_color(cli):
    cli("train")
    variables = {"FORCE_COLOR": "1", "TERM": "xterm-256color"}
    assert b"[38;" in process("predict 503", **variables).stdout
    assert b"[38;" not in process("predict 503", NO_COLOR="1", **variables).stdout


def _on_terminal(command):
    """Return what the command writes to standard error, when that is a terminal."""
    screen, terminal = pytest.importorskip("pty").openpty()
    shown, environment = b"", os.environ | {"TERM": "xterm"}
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=terminal, env=environment):
        os.close(terminal)
        with contextlib.suppress(OSError):
            while chunk := os.read(screen, 4096):
                shown += chunk
    os.close(screen)
    return shown


def test_progress_shows_on_a_terminal_only():
    line = "train --features traits --no-save"
    assert b"Tuning" in _on_terminal([*COMMAND, *line.split()])
    assert process(line).stderr == b""


@pytest.mark.parametrize(("patience", "is_shown"), [(0, True), (1000, False)])
def test_work_that_reports_no_steps_gets_a_bar_once_it_is_slow(patience, is_shown):
    script = f"from pokeclass.cli import main, progress; progress._PATIENCE = {patience}; main()"
    assert (b"Working" in _on_terminal([sys.executable, "-c", script, "predict", "7"])) == is_shown
