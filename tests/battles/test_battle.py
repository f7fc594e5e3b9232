"""A battle, line by line: in Python, from a pipe and at a terminal."""

import json
import os
import re
import select
import subprocess
import sys
from pathlib import Path

import pytest

import pokeclass
from tests.game.folders import files, written

COMMAND = [sys.executable, "-m", "pokeclass", "battle"]


def after(*lines, **options):
    fight = pokeclass.battle(**options)
    return [fight.say(line) for line in lines][-1].prediction


def belief(prediction):
    return {"/".join(t.types): t.probability for t in prediction.typings}


def test_beliefs_equal_the_scout_s(cli):
    lines = "foe Boss\nsaw hydro pump\nsaw hex\nmine surf, hyper voice\nmy-ability pixilate\n"
    lines += "item leftovers\nhit fighting=normal\nability pressure\n"
    last = json.loads(cli("battle --json", stdin=lines).out.splitlines()[-1])
    options = (
        "--move 'hydro pump' --move hex --my-move surf --my-move 'hyper voice' --item leftovers"
    )
    more = "--my-ability pixilate --hit fighting=normal --ability pressure"
    (scouted,) = cli(f"scout {options} {more} --json").json
    assert last == scouted | {"foe": "Boss", "name": "Boss"}


def test_each_opponent_is_remembered_and_undo_takes_a_line_back():
    first = "foe one", "saw ember", "hit rock=4"
    assert after(*first, "foe two", "saw surf", "foe ONE") == after(*first)
    assert after(*first, "foe two", "saw surf").typing == ["Water"]
    assert after(*first, "foe two", "saw surf", "undo", "undo", "undo") == after(*first[:2])


def test_a_name_gives_the_typing_unless_types_are_random():
    assert belief(after("foe zapdos"))["Electric/Flying"] == 1
    random = after("foe zapdos", "saw ember", "hit ground=super", random_types=True)
    assert (belief(random), random.actual) == (belief(after("saw ember", "hit ground=super")), None)
    with pytest.raises(pokeclass.PokeclassError, match="cannot give Ground=super"):
        after("foe zapdos", "hit ground=super")


def test_a_hit_proves_a_known_species_ability(cli, write):
    lines = "mine earthquake, surf", "foe bronzong"
    assert [after(*lines, f"hit earthquake={r}").best_move for r in ("super", "none")] == [
        "Earthquake",
        "Surf",
    ]
    assert after("foe bronzong", "hit ground=none").matchups["Fire"] == 2
    rows = write("Type,Abilities,Hits\nSteel,Levitate|Heatproof,ground=none\n")
    assert cli("scout --json --file", rows).json[0]["matchups"]["Ground"] == 0


def test_a_mega_evolution_in_the_middle_of_a_fight():
    lines = "foe charizard", "hit earthquake=none", "item charizardite x", "hit earthquake=super"
    assert after(*lines).typing == ["Fire", "Dragon"]


def test_after_tera_hits_say_nothing_of_the_typing():
    before = "saw surf", "hit grass=super"
    changed = after(*before, "tera steel", "hit fire=super")
    assert changed.typing == after(*before).typing == ["Water"]
    assert {a.type for a in changed.attacks[:3]} == {"Fire", "Fighting", "Ground"}


def test_a_hit_is_read_as_things_stood():
    popped = after("saw ember", "item air balloon", "hit ground=none", "item none", "hit ground=2")
    assert popped.typing == ["Fire"]
    unexplained = "saw ember", "ability blaze", "hit ground=none"
    assert after(*unexplained).typing == ["Fire", "Flying"]
    assert after(*unexplained, "item air balloon").typing == ["Fire"]
    lines = "ability pressure", "my-ability scrappy", "hit normal=1", "my-ability none"
    assert "Ghost" in after(*lines, "hit normal=0").typing


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("hit fire=resisted", "Fire=super, Fire=resisted"),
        ("saw serf", "Did you mean Surf"),
        ("hti fire=super", "Did you mean hit"),
        ("hit fire", "ATTACK=RESULT"),
        ("ability levitat", "Did you mean Levitate"),
        ("item baloon", "Unknown item"),
        ("tera", "tera TYPE"),
        ("undo twice", "undo"),
    ],
)
def test_a_refused_line_changes_nothing(cli, line, cause):
    done = cli("battle notes.txt --json", stdin=f"hit fire=super\n{line}\nsaw ember\n")
    _, refused, last = map(json.loads, done.out.splitlines())
    assert (done.code, list(refused), cause in refused["error"]) == (2, ["error"], True)
    assert last == json.loads(
        cli("battle --json", stdin="hit fire=super\nsaw ember").out.splitlines()[1]
    )
    assert Path("notes.txt").read_text() == "hit fire=super\nsaw ember\n"


def test_notes_bring_a_run_back():
    options = {"notes": "run.txt", "random_types": True, "game": "firered"}
    learned = after("foe pidgey", "hit electric=none", "saw ember", "undo", **options)
    after("foe rattata", "hit fire=super", **options)
    assert after("foe Pidgey", **options) == learned
    assert learned.game == "gen3"


@pytest.mark.parametrize(
    "content", [b"Buy milk\nfoe x\n", b"Name,Type\n", b"\x89PNG\0\1", b"# mine\n"]
)
def test_another_file_is_refused_and_left_untouched(cli, write, content):
    assert cli("battle", write(content, "mine.txt"), stdin="foe x\n").refused("left as it is")
    assert Path("mine.txt").read_bytes() == content


def test_a_line_that_was_cut_short_is_the_only_loss(write):
    path = write("saw ember\nhit roc", "run.txt")
    assert after("hit rock=4", notes=path) == after("saw ember", "hit rock=4")
    assert Path(path).read_text() == "saw ember\n# hit roc\nhit rock=4\n"


def test_a_fan_game(cli):
    done = cli("battle --game", written(files()), stdin="saw chime\nhit bump=none\nfoe gongor\n")
    assert (done.code, ">" in done.out.replace(">99", "")) == (0, False)
    assert (
        re.findall(r"^(.*): (Sound/Ghost|Ghost/Sound)", done.out, re.MULTILINE)[-1][0] == "Gongor"
    )


def test_a_kill_loses_no_line_that_was_answered():
    with subprocess.Popen([*COMMAND, "run.txt", "--json"], stdin=-1, stdout=-1, text=True) as fight:
        for line in ("foe boss\n", "saw ember\n"):
            fight.stdin.write(line)
            fight.stdin.flush()
            assert json.loads(fight.stdout.readline())["foe"] == "boss"
        fight.kill()
    assert Path("run.txt").read_text() == "foe boss\nsaw ember\n"


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_at_a_terminal_names_complete_and_history_comes_back():
    ours, theirs = os.openpty()
    environment = os.environ | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)

    def wait_for(pattern):
        shown = b""
        while not re.search(pattern, shown, re.DOTALL):
            assert select.select([ours], [], [], 60)[0], shown
            shown += os.read(ours, 4096)

    with subprocess.Popen([*COMMAND, "run.txt"], env=environment, **streams) as fight:
        try:
            wait_for(rb"Ctrl-D.*>")
            for keys, shown in [
                (b"saw flameth\t", rb"rower"),
                (b"\r", rb"Fire.*Next probe.*>"),
                (b"saw serf\r", rb"Did you mean Surf.*>"),
                (b"foe two\r", rb"Next probe.*>"),
                (b"\x1b[A\x1b[A\x1b[A", rb"hrower"),
                (b"\r", rb"Fire.*Next probe.*>"),
            ]:
                os.write(ours, keys)
                wait_for(shown)
            os.write(ours, b"\x04")
            assert fight.wait(60) == 0
        finally:
            fight.kill()
            os.close(ours)
            os.close(theirs)
    assert Path("run.txt").read_text() == "saw Flamethrower\nfoe two\nsaw Flamethrower\n"
