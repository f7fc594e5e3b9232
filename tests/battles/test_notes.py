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


def released(name, release="1.2"):
    """Copy notes that an earlier release wrote."""
    return shutil.copy(ROOT / "tests" / "fixtures" / f"notes-{release}" / name, name)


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
    with pytest.raises(pokeclass.PokeclassError, match=r"run\.txt, line 1: .*A game.* has moved"):
        pokeclass.battle("run.txt")
    assert after("", notes="run.txt", game="Renamed").actual == ["Sound", "Ghost"]
    assert after("", notes="run.txt").actual == ["Sound", "Ghost"]


def test_a_folder_without_the_run_s_species_does_not_replace_its_own(write):
    before = "# pokeclass options: --game ./Gone\nfoe Zzyzx\n"
    with pytest.raises(pokeclass.PokeclassError, match="none of the run's species: Zzyzx"):
        pokeclass.battle(write(before, "run.txt"), game=written(files(), "Other"))
    assert Path("run.txt").read_text() == before


def test_a_line_that_no_longer_fits_a_folder_points_to_its_files(write):
    written(files(), "G")
    with pytest.raises(pokeclass.PokeclassError, match="files may have changed"):
        pokeclass.battle(write("# pokeclass options: --game ./G\nfoe gongor\nhit ghost=8\n"))


def test_notes_hold_their_table(cli, write):
    write("Name,Kind,Weight\nAlpha,Fire,3\nBeta,Water,4\n")
    after("foe alpha", notes="run.txt", data="rows.csv", columns={"type1": "Kind"})
    assert after("", notes="run.txt").actual == ["Fire"]
    assert "Beta: Water" in cli("battle run.txt", stdin="foe beta").out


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


def test_notes_of_2_0_open_whole_where_their_lines_now_mean_more():
    before = Path(path := released("evolved.txt", "2.0")).read_bytes()
    with pokeclass.battle(path) as fight:
        assert (repr(fight), fight.notes) == ("<Battle: 14 lines in gen3>", [])
        assert [member.name for member in fight.say("party").members] == ["Combusken"]
        foes = {foe.name: foe.probability for foe in fight.say("foes").foes}
    assert list(foes) == ["Onix", "Ditto", "Eevee", "Vaporeon"]
    assert [foes["Ditto"], foes["Vaporeon"]] == pytest.approx([0.5 / 17] * 2)
    assert Path(path).read_bytes() == before


def test_notes_of_2_0_keep_their_meaning_where_today_s_would_refuse_a_line():
    path = released("literal.txt", "2.0")
    # Release 2.0.0 gave these for the same file.
    typings = {"Onix": "Ground/Rock", "wild onix": "Fire", "Kecleon": "Normal"}
    turn = last_turn("", notes=path)
    assert [(m.name, m.expected_power) for m in turn.party] == [("Combusken", 180), ("Torchic", 60)]
    assert met(path) == typings
    later = last_turn("party blaziken", "foe wild zubat", "undo", "foe zubat lv9", notes=path)
    assert (later.foe, last_turn("", notes=path).party) == ("Zubat", later.party)


def test_a_folder_that_takes_no_lock_file_is_named_as_the_cause(cli, write, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr("filelock.FileLock.acquire", refuse)
    done = cli("battle", write(OPTIONS, "run.txt"), stdin="foe onix")
    assert done.refused("lock file in the folder", "Permission denied", "move run.txt")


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
    assert cli("battle run.txt --encoding cp1251", stdin="saw ember").code == 0
    assert after("", notes=path).name == "Соперник"
    assert cli("battle run.txt", stdin="foe 龙").refused("cannot hold")
    assert after("", notes=write("foe Rivalité\n"), encoding="cp1251").name == "Rivalité"


@pytest.mark.parametrize(
    "cut",
    [
        "hi",
        "hit roc",
        "hit rock",
        "hit rock=su",
        "hit rock su",
        "hit rock 0.",
        "party",
        "saw flameth",
        "hit fire=0.",
        "hit fire=1/",
        "hit fire=not very",
        "type fire/fl",
        "party Bulbasaur",
        "party Bulbasaur (fi",
        "foe Char",
        "\0" * 9,
        "saw su\0\0",
    ],
)
def test_a_line_that_was_cut_short_is_passed_over_and_kept(write, cut):
    path = write(f"saw ember\n{cut}", "run.txt")
    assert (
        after("hit rock=4", notes=path) == after("saw ember", "hit rock=4") == after("", notes=path)
    )
    assert Path(path).read_text().startswith(f"saw ember\n{cut}\n")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize(("name", "lost"), [("Flabébé", 1), ("小火龙", 1), ("小火龙", 2)])
def test_a_torn_character_changes_no_other_line(write, encoding, name, lost):
    text = f"\ufeff{OPTIONS}foe {name}X\nfoe {name}".encode(encoding)
    torn = text.removeprefix(b"\xef\xbb\xbf")[:-lost]
    assert after("saw ember", notes=write(torn, "run.txt")).name == f"{name}X"
    assert after("foe Rivalité", notes="run.txt") == after("", notes="run.txt")
    assert list(met("run.txt")) == [f"{name}X", "Rivalité"]
    assert Path("run.txt").read_bytes().startswith(torn)


def test_a_stray_byte_counts_only_outside_a_comment(cli, write):
    start = f"{OPTIONS}foe Flabébé\n".encode()
    assert met(write(start + b"# caf\xe9\n")) == {"Flabébé": "Fairy"}
    write(start + b"foe caf\xe9\n", "run.txt")
    assert "is not UTF-8" in cli("battle run.txt", stdin="").err
    assert cli("battle run.txt --encoding utf-8", stdin="").refused("line 3: It is not utf-8")


@pytest.mark.parametrize(
    "options",
    [
        "# pokeclass options: --game=gen3",
        "  #pokeclass options: --game gen3",
        f"{OPTIONS}# pokeclass options: --game gen3",
        "# pokeclass options: --game gen3\n# pokeclass options: --random-abilities",
    ],
)
def test_options_count_as_a_player_writes_them(write, options):
    assert met(write(f"{options}\nfoe clefable\n")) == {"Clefable": "Normal"}


def test_a_run_with_no_lines_takes_new_options(cli):
    for options in ("--game gen4", "--game firered", "--random-types"):
        assert cli(f"battle run.txt {options}", stdin="").code == 0
    answer = after("foe clefable", notes="run.txt")
    assert max(belief(answer).values()) == pytest.approx(0.5 / 17)


def test_an_encoding_settles_no_game_and_a_note_says_what_would(cli, write):
    path = write("foe clefable\n", "run.txt")
    assert "read as gen9" in cli("battle run.txt --encoding utf-8", stdin="").err
    assert Path(path).read_text() == "foe clefable\n"


def test_quit_ends_a_pipe(cli):
    assert cli("battle run.txt", stdin="foe onix\nquit\nfoe mew\n").code == 0
    assert Path("run.txt").read_text() == f"{OPTIONS}foe onix\n"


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


def test_comments_in_another_encoding_leave_the_lines_in_utf8(write):
    comments = "# café au lait\n# déjà vu\n".encode("cp1252")
    assert list(met(write(OPTIONS.encode() + comments + "foe Nidoran♀\n".encode()))) == ["Nidoran♀"]


def test_a_last_line_in_a_windows_encoding_needs_no_line_end(write):
    assert list(met(write(f"{OPTIONS}foe Rivalité du café 2".encode("cp1252")))) == [
        "Rivalité du café 2"
    ]
