"""A byte of another encoding spoils no line but its own."""

from pathlib import Path

import pytest

from pokeclass.game.sources import game_named
from tests.game.folders import SPECIES, files, written


def named(*names):
    return files(
        species=[(s[0], n, *s[2:]) for s, n in zip(SPECIES, names, strict=False)]
        + SPECIES[len(names) :]
    )


def append(name, content):
    """Add bytes to a file, and return the number of their line."""
    path = Path(f"Tiny/PBS/{name}.txt")
    before = path.read_bytes()
    path.write_bytes(before + content)
    return before.count(b"\n") + 1


@pytest.mark.parametrize("encoding", [None, "utf-8"])
@pytest.mark.parametrize(
    ("name", "stray"),
    [
        ("pokemon", b"# Pok\xe9mon\n"),
        ("pokemon", b"Pokedex = Pok\xe9mon\n"),
        ("moves", b"Description = Pok\xe9mon\n"),
        ("types", b"# \x81\xff"),
    ],
)
def test_a_stray_byte_is_a_problem_of_its_line(name, stray, encoding):
    clean = game_named(written(named("Flabébé")))
    line = append(name, stray)
    game = game_named("Tiny", encoding)
    assert (game, game.species[0].name) == (clean, "Flabébé")
    assert [(each.file, each.line) for each in game.problems] == [(f"{name}.txt", line)]


def test_a_stray_byte_in_a_name_is_never_silent(cli):
    written(named("Flabébé"), encoding="utf-8")
    line = append("pokemon", b"[CAFE]\nName = Caf\xe9\nBaseStats = 1,1,1,1,1,1\n") + 1
    assert "pokemon.txt" in cli("matchup 1 --game Tiny").err
    game = game_named("Tiny", "utf-8")
    assert (game.species[0].name, game.species[-1].name) == ("Flabébé", "Caf\ufffd")
    assert [each.line for each in game.problems] == [line]


def test_padding_at_the_end_is_passed_over():
    clean = game_named(written(files()))
    append("pokemon", b"\0" * 9)
    assert (game_named("Tiny"), game_named("Tiny").problems) == (clean, ())


@pytest.mark.parametrize("is_given", [False, True])
@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1252", ["Flabébé", "Salamèche"]),
        ("gbk", ["妙蛙种子", "小火龙", "杰尼龟", "皮卡丘", "绿毛虫", "大针蜂"]),
        ("utf-16", ["Flabébé", "小火龙"]),
    ],
)
def test_a_folder_wholly_in_another_encoding_is_read(encoding, names, is_given):
    game = game_named(written(named(*names), encoding=encoding), encoding if is_given else None)
    assert set(names) <= {each.name for each in game.species}
    assert game.problems == ()
