"""The notes are a player's only record of a run, so nothing may lose or change them."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

import pokeclass
from tests.battles.helpers import COMMAND, after, belief, last_turn
from tests.game.folders import files, written
from tests.helpers import ROOT

OPTIONS = "# pokeclass options: --game gen9\n"


def released(name):
    """Copy notes that release 1.2.0 wrote."""
    return shutil.copy(ROOT / "tests" / "fixtures" / "notes-1.2" / name, name)


def met(notes, **options):
    return {
        f.name: "/".join(sorted(f.typing)) for f in last_turn("foes", notes=notes, **options).foes
    }


@pytest.mark.parametrize(
    "switch", [None, "random_types", "themed_moves", "follow_evolutions", "random_abilities"]
)
def test_notes_alone_bring_a_run_back(switch):
    options = {"game": "firered"} | ({switch: True} if switch else {})
    lines = "party onix = tackle", "foe clefable", "hit fighting=super", "saw ember", "next", "undo"
    learned = last_turn(*lines, "", notes="run.txt", **options)
    assert last_turn("", notes="run.txt") == learned
    assert last_turn("", notes="run.txt", **options | {"game": "gen3"}) == learned


@pytest.mark.parametrize("given", ["--game gen4", "--random-abilities", "--data classic"])
def test_an_option_that_contradicts_the_notes_is_refused(cli, given):
    cli("battle run.txt --game firered --themed-moves", stdin="foe pidgey")
    before = Path("run.txt").read_bytes()
    done = cli(f"battle run.txt {given}", stdin="foe onix")
    assert done.refused("run.txt, line 1", "--game gen3 --random-types --themed-moves", given)
    assert Path("run.txt").read_bytes() == before
    assert cli("battle run.txt --random-types", stdin="foe onix").code == 0


def test_notes_find_their_folder_from_anywhere_and_after_a_move(monkeypatch):
    Path("my runs").mkdir()
    after("foe gongor", notes="my runs/run.txt", game=written(files(), "my runs/A game"))
    Path("my runs").rename("moved")
    assert after("", notes="moved/run.txt").actual == ["Sound", "Ghost"]
    monkeypatch.chdir("moved")
    assert after("", notes="run.txt", game="A game/PBS").actual == ["Sound", "Ghost"]
    Path("A game").rename("Renamed")
    with pytest.raises(pokeclass.PokeclassError, match=r"run\.txt, line 1: Unknown game"):
        pokeclass.battle("run.txt")
    assert after("", notes="run.txt", game="Renamed").actual == ["Sound", "Ghost"]


def test_notes_hold_their_table(write):
    write("Name,Kind,Weight\nAlpha,Fire,3\nBeta,Water,4\n")
    after("foe alpha", notes="run.txt", data="rows.csv", columns={"type1": "Kind"})
    assert after("", notes="run.txt").actual == ["Fire"]


def test_released_notes_open_whole_and_take_up_their_options():
    before = Path(path := released("firered.txt")).read_bytes()
    assert met(path, game="firered") == {
        "Clefable": "Normal",
        "Rival": "Water",
        "Gengar": "Ghost/Poison",
        "Nidoran♀": "Poison",
    }
    # Release 1.2.0 gave these figures for the same file.
    answer = after("", notes=path)
    assert [belief(answer)[t] for t in ("Water", "Water/Dark")] == pytest.approx(
        [0.71133842, 0.14666876]
    )
    assert [move.move for move in answer.my_moves] == ["Karate Chop", "Ember"]
    assert Path(path).read_bytes() == before + b"# pokeclass options: --game gen3\n"


def test_released_notes_open_whole_though_a_species_now_keeps_its_abilities():
    path = released("random-types.txt")
    with pokeclass.battle(path, game="firered", random_types=True) as fight:
        assert (repr(fight), "Gastly, Shedinja" in fight.notes[0]) == (
            "<Battle: 14 lines in gen3>",
            True,
        )
    found = met(path)
    assert (found["Geodude"], found["Gastly"] in ("Fire/Rock", "Fire/Ground", "Ground/Rock")) == (
        "Flying/Water",
        True,
    )
    with pytest.raises(pokeclass.PokeclassError, match="random_abilities"):
        after("foe haunter", "hit ground=super", notes=path)


def test_a_look_without_options_settles_nothing(write):
    assert after("", notes=write("foe clefable\n")).actual == ["Fairy"]
    assert after("", notes="rows.csv", game="firered").actual == ["Normal"]


@pytest.mark.parametrize(
    "content",
    [
        b"Buy milk\nfoe x\n",
        b"Name,Type\n",
        b"\x89PNG\0\1",
        b"foe list\nmilk",
        b"foe pidgey\nsaw planks",
        b"foe pidgey\nhit ground=super",
    ],
)
def test_another_file_is_refused_and_left_untouched(cli, write, content):
    assert cli("battle", write(content, "mine.txt"), stdin="foe x\n").refused("left as it is")
    assert {path.name: path.read_bytes() for path in Path().iterdir()} == {"mine.txt": content}


@pytest.mark.parametrize("start", ["", "# My run", "# My run\r\n", "foe onix"])
@pytest.mark.parametrize(
    ("encoding", "mark"),
    [("utf-8", ""), *((name, "\ufeff") for name in ("utf-8", "utf-16-le", "utf-16-be"))],
)
def test_lines_are_added_in_the_file_s_own_encoding(write, start, encoding, mark):
    path = write((mark + start).encode(encoding), "run.txt")
    after("foe 3D龙II号", notes=path)
    assert after("saw ember", notes=path).name == "3D龙II号"
    whole = start if start[-1:] in "\n" else start + "\n"
    assert (
        Path(path).read_bytes().decode(encoding)
        == f"{mark}{whole}{OPTIONS}foe 3D龙II号\nsaw ember\n"
    )


def test_a_given_encoding_is_kept_and_refuses_what_it_cannot_hold(cli, write):
    path = write("foe Соперник\n".encode("cp1251"), "run.txt")
    assert cli("battle run.txt --encoding cp1251", stdin="saw ember").err == ""
    assert after("", notes=path).name == "Соперник"
    assert cli("battle run.txt", stdin="foe 龙").refused("cannot hold")
    assert after("", notes=write("foe Rivalité\n"), encoding="cp1251").name == "Rivalité"


@pytest.mark.parametrize("cut", ["hi", "hit roc", "hit rock", "hit rock=su", "saw flameth"])
def test_a_line_that_was_cut_short_is_passed_over_and_kept(write, cut):
    path = write(f"saw ember\n{cut}", "run.txt")
    assert (
        after("hit rock=4", notes=path) == after("saw ember", "hit rock=4") == after("", notes=path)
    )
    assert Path(path).read_text().startswith(f"saw ember\n{cut}\n")


def test_a_full_disk_stores_a_line_whole_or_refuses_it(write):
    resource = pytest.importorskip("resource")
    room = len(OPTIONS) + len("saw thunder")
    done = subprocess.run(
        [*COMMAND, write(OPTIONS, "run.txt")],
        input=b"saw thunder wave\nsaw surf\n",
        capture_output=True,
        # Python would cut its compiled files short too, and every later run would fail.
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    assert (done.returncode, b"not stored" in done.stderr) == (2, True)
    assert Path("run.txt").read_text() == f"{OPTIONS}saw surf\n"


def test_a_second_process_is_refused_until_the_first_is_killed(cli):
    with subprocess.Popen([*COMMAND, "run.txt", "--json"], stdin=-1, stdout=-1, text=True) as fight:
        for line in ("foe boss\n", "saw ember\n"):
            fight.stdin.write(line)
            fight.stdin.flush()
            assert json.loads(fight.stdout.readline())["foe"] == "boss"
        assert cli("battle ./run.txt", stdin="saw surf").refused("open in another battle")
        fight.kill()
    assert cli("battle run.txt", stdin="saw hex").code == 0
    assert Path("run.txt").read_text() == f"{OPTIONS}foe boss\nsaw ember\nsaw hex\n"
    assert [path.name for path in Path().iterdir()] == ["run.txt"]


def test_a_program_may_open_its_notes_again_but_not_write_from_both():
    first = pokeclass.battle("run.txt")
    first.say("foe boss")
    with pokeclass.battle("run.txt") as second:
        assert second.say("saw ember").foe == "boss"
    with pytest.raises(pokeclass.PokeclassError, match="has changed"):
        first.say("saw surf")
    del first
    assert Path("run.txt").read_text() == f"{OPTIONS}foe boss\nsaw ember\n"


def test_notes_in_a_missing_folder_are_refused(cli):
    assert cli("battle runs/run.txt", stdin="foe onix").refused("Cannot open runs/run.txt")
    assert not Path("runs").exists()
