"""The lines of a battle come from a pipe or from a terminal."""

import contextlib
import io
import json
import os
import re
import select
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from pokeclass.cli import prompt
from tests.battles.helpers import COMMAND

needs_terminal = pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")


@contextlib.contextmanager
def at_terminal(term, *options, **streams):
    """Yield a function that types keys, and returns what is shown up to a pattern."""
    ours, theirs = os.openpty()
    environment = os.environ | {"TERM": term, "PROMPT_TOOLKIT_NO_CPR": "1"}
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs) | streams

    def press(keys, pattern):
        os.write(ours, keys)
        shown = b""
        while not re.search(pattern, shown, re.DOTALL):
            assert select.select([ours], [], [], 60)[0], shown
            shown += os.read(ours, 4096)
        return shown

    with subprocess.Popen([*COMMAND, "run.txt", *options], env=environment, **streams) as fight:
        try:
            yield press
            assert fight.wait(60) == 0
        finally:
            fight.kill()
            os.close(ours)
            os.close(theirs)


def stored():
    return Path("run.txt").read_text().splitlines()[1:]


@needs_terminal
def test_names_complete_and_history_comes_back():
    with at_terminal("xterm") as press:
        press(b"", rb"Ctrl-D.*>")
        press(b"saw flameth\t", rb"rower")
        press(b"\r", rb"Fire.*Next probe.*>")
        press(b"saw serf\r", rb"Did you mean Surf.*>")
        press(b"foe two\r", rb"Next probe.*>")
        press(b"\x1b[A\x1b[A\x1b[A", rb"hrower")
        press(b"\r", rb"Fire.*Next probe.*>")
        press(b"\x04", b"")
    assert stored() == ["saw Flamethrower", "foe two", "saw Flamethrower"]


@needs_terminal
def test_quit_works_inside_a_paste():
    with Path("log").open("w") as log, at_terminal("xterm", "--json", stdout=log) as press:
        press(b"", rb"Ctrl-D.*>")
        press(b"\x1b[200~foe onix\nhelp\nquit\nfoe mew\x1b[201~\r", rb"Say:")
    assert (stored(), json.loads(Path("log").read_text())["foe"]) == (["foe onix"], "Onix")


@needs_terminal
def test_a_dumb_terminal_gets_no_escapes():
    with at_terminal("dumb") as press:
        shown = press(b"", rb"Ctrl-D.*>") + press(b"foe onix\nquit\nfoe mew\n", rb"Best.*>")
    assert (b"\x1b" in shown, stored()) == (False, ["foe onix"])


@pytest.mark.parametrize("is_redirected", [False, True])
def test_on_windows_a_redirected_output_gets_the_plain_prompt(monkeypatch, is_redirected):
    out, err = (
        SimpleNamespace(isatty=lambda: not is_redirected),
        SimpleNamespace(isatty=lambda: True),
    )
    monkeypatch.setattr(
        prompt, "sys", SimpleNamespace(platform="win32", __stdout__=out, __stderr__=err)
    )
    monkeypatch.delenv("TERM", raising=False)
    assert prompt._editing_screen() is (None if is_redirected else out)


@pytest.mark.parametrize(
    ("encoding", "options"),
    [("utf-8", ""), ("utf-8-sig", ""), ("utf-16", ""), ("gbk", "--encoding gbk")],
)
def test_piped_lines_in_any_encoding(cli, monkeypatch, encoding, options):
    piped = "foe 3D龙II号\r\nsaw ember\r\n".encode(encoding)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(piped)))
    done = cli(f"battle --json {options}")
    assert [json.loads(line)["foe"] for line in done.out.splitlines()] == ["3D龙II号"] * 2
    assert (done.code, done.err) == (0, "")
