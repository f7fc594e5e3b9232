"""Model files come back whole, refuse damage, and never cost the user a file."""

import errno
import json
import os
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import pokeclass
from pokeclass.learn.model_file import storage
from tests.expected import WATER_NORMAL
from tests.helpers import EVERY_MODEL, ROOT, SAMUROTT, saved, water_normal

FILE = Path("pokeclass-model.json")
FORMAT_1, FORMAT_2, FORMAT_3 = (ROOT / "tests" / "fixtures" / f"format-{n}" for n in (1, 2, 3))
FIXTURES = sorted([*FORMAT_1.iterdir(), *FORMAT_2.iterdir()])
every_fixture = pytest.mark.parametrize("path", FIXTURES, ids=lambda path: path.stem)
DESIGN = (
    "HP,Speed,Generation,Legendary,Color,Egg Groups,Abilities,Moves,Taught Moves\n"
    "70,85,2,False,Red,Field,Swift Swim,Tackle|Ember|Water Gun|Bite,Surf|Ice Beam|Toxic\n"
)


@pytest.mark.parametrize("model", EVERY_MODEL)
@pytest.mark.parametrize("features", ["all", "stats,legendary,color,moves"])
def test_loading_gives_identical_answers(model, features):
    classifier = pokeclass.train(model=model, features=features).classifier
    pokeclass.save(classifier, FILE)
    before, after = (pokeclass.predict(c, 7, 503, 564) for c in (classifier, pokeclass.load(FILE)))
    assert before == after


@pytest.mark.parametrize("run", [run for run in WATER_NORMAL if run[1] == "all"])
def test_format_1_still_opens(run):
    model, _, _, correct, water = run
    classifier = pokeclass.load(FORMAT_1 / f"{model}.json")
    report = pokeclass.evaluate(classifier)
    assert (report.test.correct, report.notes) == (correct, [])
    first, trained_on = pokeclass.predict(classifier, 503, 7).predictions
    assert trained_on.in_training_set
    assert water is None or first.probabilities["Water"] == pytest.approx(water[0], abs=1e-5)


def test_format_1_keeps_its_encoding_of_features():
    """The log-likelihood that the file recorded comes out again from today's encoder."""
    classifier = pokeclass.load(FORMAT_1 / "profile.json")
    rows = water_normal(20)
    total = sum(
        pokeclass.explain(classifier, name).bayes.log_likelihoods[first]
        for name, first in zip(rows["Name"], rows["Type 1"], strict=True)
    )
    assert total == pytest.approx(classifier.training.log_likelihood)


@pytest.mark.parametrize(
    ("name", "water"), [("dual", 0.601714), ("own-columns", 0.717716), ("smoothing", 0.037723)]
)
def test_format_2_gives_the_answers_recorded_with_it(write, name, water):
    (answer,) = pokeclass.load(FORMAT_2 / f"{name}.json").predict(file=write(DESIGN)).predictions
    assert answer.probabilities["Water"] == pytest.approx(water, abs=1e-6)
    if name == "dual":
        assert answer.typings[0] == pokeclass.Typing(["Water"], pytest.approx(0.498178, abs=1e-6))


def test_format_2_draws_its_random_split_again():
    report = pokeclass.load(FORMAT_2 / "own-columns.json").evaluate()
    assert (report.split, report.test.correct, report.test.rows, report.notes) == (
        "30%",
        34,
        63,
        [],
    )


def test_format_3_gives_the_answers_recorded_with_it():
    folder, third, own = (
        pokeclass.load(FORMAT_3 / f"{n}.json") for n in ("folder", "gen3", "label")
    )
    (gongor,), (lapras,) = folder.predict("gongor").predictions, third.predict("lapras").predictions
    assert gongor.typings[0] == pokeclass.Typing(
        ["Sound", "Ghost"], pytest.approx(0.76683, abs=1e-5)
    )
    assert (gongor.game, gongor.matchups["Earth"], lapras.game) == ("Tiny", 0, "gen3")
    assert lapras.probabilities["Water"] == pytest.approx(0.563873, abs=1e-6)
    (row,) = own.predict(stats="1,30").predictions
    assert row.probabilities["wet"] == pytest.approx(0.517927, abs=1e-6)


@every_fixture
def test_saving_a_loaded_model_changes_nothing(path):
    loaded = pokeclass.load(path)
    loaded.save(FILE)
    again = pokeclass.load(FILE)
    assert again == loaded
    assert again.predict(7, 503, data="classic") == loaded.predict(7, 503, data="classic")


def test_stats_need_nothing_but_the_file(cli):
    cli("train --data", saved(water_normal()))
    Path("rows.csv").unlink()
    assert "Water, 78.4%" in cli(f"predict --stats {SAMUROTT}").out


def test_data_is_found_from_another_folder_and_changes_are_noted(cli, monkeypatch):
    cli("train --data", saved(water_normal()))
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    monkeypatch.setenv("POKECLASS_MODEL_FILE", f"../{FILE}")
    assert cli("evaluate --json").json["notes"] == []
    saved(water_normal().iloc[1:], "../rows.csv")
    assert "have changed" in cli("evaluate").err


@pytest.mark.parametrize("content", ["my notes", '{"format": "other"}', "[1]", "[" * 9999])
def test_other_files_are_never_overwritten(cli, content):
    FILE.write_text(content)
    assert cli("train").refused("not a pokeclass model")
    assert cli("predict 503").refused("not a pokeclass model")
    assert FILE.read_text() == content


def test_an_empty_file_has_nothing_to_lose(cli):
    FILE.touch(0o600)
    assert cli("train").code == 0
    assert "Water, 78.4%" in cli("predict 503").out
    assert os.name != "posix" or FILE.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("version", "mode", "words"), [(1, 0o444, "read-only"), (99, 0o644, "newer pokeclass")]
)
def test_a_protected_model_is_left_alone(cli, version, mode, words):
    content = (FORMAT_1 / "tied.json").read_text().replace('"version": 1', f'"version": {version}')
    FILE.write_text(content)
    FILE.chmod(mode)
    assert cli("train").refused(words, "left as it is")
    with pytest.raises(pokeclass.PokeclassError, match=words):
        pokeclass.load(FORMAT_1 / "logistic.json").save(FILE)
    assert FILE.read_text() == content


@pytest.mark.parametrize("path", ["new/", "new/.", "new/model.json", ".", ""])
def test_a_folder_is_no_model_file(cli, path):
    assert cli("train --model-file", path).refused("--model-file")
    assert list(Path().iterdir()) == []


def test_a_link_is_followed_and_a_loop_of_links_refused(cli):
    FILE.symlink_to("other")
    assert cli("train").code == 0
    assert FILE.is_symlink()
    Path("other").unlink()
    Path("other").symlink_to(FILE)
    for line in ("train", "predict 503", "evaluate"):
        assert cli(line).refused(os.strerror(errno.ELOOP))


def test_a_model_over_the_size_limit_is_not_called_damaged(cli, monkeypatch):
    cli("train")
    monkeypatch.setattr(storage, "_MOST_BYTES", FILE.stat().st_size)
    assert cli("predict 503").code == 0
    monkeypatch.setattr(storage, "_MOST_BYTES", 1000)
    assert cli("predict 503").refused("over the limit")


def test_truncated_model_is_refused_and_can_be_replaced(cli):
    FILE.write_text((FORMAT_1 / "tied.json").read_text()[:500])
    assert cli("predict 503").refused("damaged")
    assert cli("train").code == cli("predict 503").code == 0


def _correlate(covariance):
    covariance[1][2] = covariance[2][1] = 1.5 * (covariance[1][1] * covariance[2][2]) ** 0.5


DAMAGE = {
    "newer": (lambda d: d.update(version=99), "newer pokeclass"),
    "missing key": (lambda d: d["training"].pop("pairs"), "training.pairs is missing"),
    "shape": (lambda d: d["parameters"]["means"].pop(), "means has a wrong shape"),
    "nan": (lambda d: d["parameters"].update(priors=[float("nan"), 1]), "not finite"),
    "text": (lambda d: d["parameters"].update(priors=["0.5", "0.5"]), "more than numbers"),
    "priors": (lambda d: d["parameters"].update(priors=[2, 3]), "not probabilities"),
    "temperature": (lambda d: d["knobs"].update(temperature=0), "knob"),
    "tiny temperature": (lambda d: d["knobs"].update(temperature=1e-320), "knob"),
    "absurd mean": (lambda d: d["parameters"]["means"][0].__setitem__(1, 1e308), "absurd"),
    "far mean": (lambda d: d["parameters"]["means"][0].__setitem__(1, 1e9), "absurd"),
    "indefinite": (lambda d: _correlate(d["parameters"]["covariance"]), "positive definite"),
    "feature": (lambda d: d["settings"].update(features=["luck"]), "feature"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_is_named(cli, damage):
    change, message = DAMAGE[damage]
    document = json.loads((FORMAT_1 / "tied.json").read_text())
    change(document)
    FILE.write_text(json.dumps(document))
    assert cli("predict 503").refused(message)


@pytest.mark.parametrize("failure", [KeyboardInterrupt, OSError])
def test_failed_write_leaves_the_old_model(cli, monkeypatch, failure):
    cli("train")
    before = FILE.read_bytes()

    def fail(descriptor):
        raise failure

    monkeypatch.setattr(os, "fsync", fail)
    assert cli("train --model logistic").code != 0
    assert (FILE.read_bytes(), list(Path().iterdir())) == (before, [FILE])


@pytest.mark.parametrize("number", [1e308, 1e9])
def test_an_absurd_centre_of_dual_is_refused(cli, number):
    document = json.loads((FORMAT_2 / "dual.json").read_text())
    document["dual"]["fits"][0]["own_centre"][0] = number
    FILE.write_text(json.dumps(document))
    assert cli("predict charmander --data classic").refused("absurd")


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize(("name", "code"), [("SIGTERM", 143), ("SIGHUP", 129)])
def test_a_save_that_is_told_to_stop_leaves_no_file(name, code):
    script = "import os, signal, pokeclass, sys\n"
    script += f"os.fsync = lambda _: os.kill(os.getpid(), signal.{name})\n"
    script += "pokeclass.load(sys.argv[1]).save('model.json')"
    done = subprocess.run([sys.executable, "-c", script, FORMAT_1 / "tied.json"])
    assert (done.returncode, list(Path().iterdir())) == (code, [])


def test_concurrent_writers_always_leave_a_whole_model():
    def save_and_load(model):
        pokeclass.save(pokeclass.load(FORMAT_1 / f"{model}.json"), FILE)
        return pokeclass.load(FILE).settings.model

    with ThreadPoolExecutor(5) as pool:
        assert set(pool.map(save_and_load, EVERY_MODEL * 6)) <= set(EVERY_MODEL)


@every_fixture
@pytest.mark.parametrize("seed", range(10))
def test_any_model_file_gives_a_result_or_exit_2(cli, path, seed):
    generator = random.Random(f"{path.stem} {seed}")
    document = node = json.loads(path.read_text())
    while True:
        place = generator.choice(list(node) if isinstance(node, dict) else range(len(node)))
        if not (node[place] and isinstance(node[place], dict | list) and generator.random() < 0.9):
            break
        node = node[place]
    junk = [None, -1, 0, 1e308, -1e308, 1e-320, 10**400, "", "x", "\0", [], {}, [[1]], True, 0.5]
    node[place] = generator.choice(junk)
    FILE.write_text(json.dumps(document))
    for line in (
        "predict 7",
        "evaluate",
        "explain 7",
        "explain",
        "sample water",
        f"predict --stats {SAMUROTT}",
    ):
        # A model of a DataFrame has no data of its own.
        needs_data = path.stem == "dual" and line.endswith(("7", "evaluate"))
        result = cli(line, "--json", *["--data", "classic"] * needs_data)
        assert result.refused("Error: ") or result.json


@every_fixture
def test_the_order_of_keys_plays_no_part(path):
    def reversed_keys(pairs):
        # The order of a model's types is the one order that the format gives a meaning.
        return dict(pairs if all(isinstance(value, dict) for _, value in pairs) else pairs[::-1])

    FILE.write_text(json.dumps(json.loads(path.read_text(), object_pairs_hook=reversed_keys)))
    ours, theirs = (pokeclass.load(p) for p in (FILE, path))
    assert (ours.knobs, ours.model, ours.training) == (theirs.knobs, theirs.model, theirs.training)
