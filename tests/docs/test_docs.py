"""The docs show what the product does today."""

import re

import pytest

import pokeclass
from docs import commands
from docs.examples import PAGES, rerun
from tests.helpers import ROOT

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@every_page
def test_examples_give_the_output_shown(page, tmp_path):
    assert rerun(page, tmp_path) == page.read_text(encoding="utf-8"), "Run: make docs"


@every_page
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("example", re.findall(r"^ +pokeclass (.*)", commands.page(), re.MULTILINE))
def test_examples_in_the_help_work(cli, example):
    cli("train")
    assert cli(example).code == 0


def test_every_public_name_exists_and_is_documented():
    page = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    assert all(getattr(pokeclass, name) and f"`{name}" in page for name in pokeclass.__all__)
