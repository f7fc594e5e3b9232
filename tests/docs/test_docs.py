"""The docs show what the product does today."""

import re

import pytest

import pokeclass
from docs import commands
from docs.examples import PAGES, rerun
from tests.helpers import ROOT, near, readme_figures

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@pytest.fixture
def exam(write):
    """These are the files that the examples in the help name."""
    rows = {n: f"{n},{n % 10},{'no' if n % 3 else 'yes'}" for n in range(1, 51)}
    passed = {n: "yes" if n % 10 + n % 4 > 5 else "no" for n in rows}
    training, test = range(1, 41), range(41, 51)
    write(
        "\n".join(["id,hours,tutor,passed", *(f"{rows[n]},{passed[n]}" for n in training)]),
        "train.csv",
    )
    write("\n".join(["id,hours,tutor", *(rows[n] for n in test)]), "test.csv")
    write("\n".join(["id,passed", *(f"{n},{passed[n]}" for n in test)]), "answers.csv")


@every_page
def test_examples_give_the_output_shown(page, tmp_path):
    assert rerun(page, tmp_path) == page.read_text(encoding="utf-8"), "Run: make docs"


@every_page
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            titles = re.findall("^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", t.lower()).replace(" ", "-") for t in titles]


@pytest.mark.parametrize("example", re.findall(r"^ +pokeclass (.*)", commands.page(), re.MULTILINE))
def test_examples_in_the_help_work(cli, exam, example):
    cli("train --data train.csv --label passed" if ".csv" in example else "train")
    assert cli(example).code == 0


@pytest.mark.parametrize("stats", ["hours=6", "Hours=6,tutor=no"])
def test_named_values_get_the_order_to_give_them_in(cli, exam, stats):
    cli("train --data train.csv --label passed")
    code, _, error = cli("predict --stats", stats)
    assert code == 2
    assert "without their names. Give them in this order: hours, tutor." in error


@pytest.mark.parametrize("line", ["predict --file test.csv", "evaluate --data train.csv"])
def test_a_forgotten_train_is_named_as_the_cause(cli, exam, line):
    code, _, error = cli(line)
    assert code == 2
    assert "There is no pokeclass-model.json here" in error


def test_every_public_name_exists_and_is_documented():
    page = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    assert all(getattr(pokeclass, name) and f"`{name}" in page for name in pokeclass.__all__)


def test_the_readme_s_results_are_what_the_code_gives():
    lecture, whole, shown = pokeclass.train().test, pokeclass.evaluate(None).test, readme_figures()
    assert list(shown.values())[:3] == [
        [near(lecture.accuracy), near(lecture.baseline)],
        [near(whole.typing_accuracy), near(whole.move_rule.typing_accuracy)],
        [near(whole.accuracy), near(whole.move_rule.accuracy)],
    ]


def test_each_answer_of_the_battle_fits_one_screen():
    page = (ROOT / "docs" / "battle.md").read_text(encoding="utf-8")
    answers = re.findall(
        r"^\$ .*pokeclass (?:scout|battle)(?:.*\\\n)*.*\n((?:[^`].*\n|\n)*)", page, re.MULTILINE
    )
    assert len(answers) == 3
    assert all(
        0 < len(lines := a.splitlines()) <= 24 and max(map(len, lines)) <= 80 for a in answers
    )
