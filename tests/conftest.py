import io
import json
import os
import shlex
from pathlib import Path
from typing import NamedTuple

# Set before NumPy loads, as the command does: threads only slow such small matrices down.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest

import pokeclass
from pokeclass.battles.scout import Scout
from pokeclass.cli import run
from pokeclass.game.schema import DexSource


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out, parse_constant=pytest.fail)

    def refused(self, *words):
        return self.code == 2 and not self.out and all(word in self.err for word in words)


@pytest.fixture(autouse=True)
def _empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO()))
    for name in ("POKECLASS_MODEL_FILE", "POKECLASS_GAME", "FORCE_COLOR", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def cli(capsys, monkeypatch):
    def invoke(line, *more, stdin=None):
        if stdin is not None:
            monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        with pytest.raises(SystemExit) as stop:
            run([*shlex.split(line), *map(str, more)])
        return Result(stop.value.code, *capsys.readouterr())

    return invoke


@pytest.fixture
def write():
    def to_file(content, name="rows.csv"):
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    return to_file


@pytest.fixture(scope="session")
def profile():
    return pokeclass.train(types="all", features="profile")


@pytest.fixture(scope="session")
def early_scout():
    return Scout.train(DexSource("national", split=400))
