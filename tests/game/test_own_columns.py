"""Any column of a table, and tables that are not about Pokémon."""

import pytest

from pokeclass import PokeclassError
from pokeclass.game import loading
from pokeclass.game.schema import DexSource
from pokeclass.table.numbers import parse_number
from pokeclass.table.rows import user_column
from tests.game.test_reading import load

LABELS = ["Iris-setosa", "0", "1", "<=50K", ">50K", "yes/no", "N/A-free text", "Not approved"]


def test_homework_keeps_its_labels_and_gets_no_notes(write):
    rows = "".join(f"{n}; -{n},5 ;900;{label}\n" for n, label in enumerate(LABELS))
    path = write(f"From;the;course;of;May\nId;Petal length;speed;class\n{rows}8;--;1;Normal")
    dex, notes = load(path, "type1", user_column("petal_length"), columns=(("type1", "class"),))
    assert (dex["type1"].tolist(), notes) == ([*LABELS, "Normal"], [])
    assert not dex.has("type2").any()
    texts = dex[user_column("petal_length")]
    assert (texts[1], texts[8]) == ("-1,5", "")
    assert parse_number(texts[1]) == -1.5


def test_exact_header_wins_and_twins_are_refused(write):
    path = write("Type,x+,x-,y,y\nWater,1,2,3,4")
    assert load(path, user_column("x-"))[0][user_column("x-")][0] == "2"
    with pytest.raises(PokeclassError, match="ambiguous"):
        load(path, user_column("y"))


def test_absent_own_column_is_blank():
    classic = DexSource("classic")
    has, lacks = (loading.load(classic, ["hp"], [user_column(h)]) for h in ("Generation", "Tier"))
    assert user_column("Tier") not in lacks.columns
    assert (has[user_column("Generation")][799], lacks[user_column("Tier")][0]) == ("6", "")


@pytest.mark.parametrize(("slip", "meant"), [("sped", "speed"), ("generaton", "Generation")])
def test_missing_own_column_suggests_a_header_or_a_feature(slip, meant):
    with pytest.raises(PokeclassError, match=f"Did you mean {meant}"):
        loading.load(DexSource("classic"), [user_column(slip)])
