"""Whether rows are a Pokédex or a plain table is decided here, once.

The modules about Pokémon are imported only after the decision has gone their way.
"""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from pokeclass import defaults
from pokeclass.arguments import file_keywords, headers_in, is_frame
from pokeclass.learn.classifier import Classifier
from pokeclass.messages import option
from pokeclass.names import Names, key, split_names
from pokeclass.reporting import collecting_notes, note
from pokeclass.table.rows import FRAME
from pokeclass.table.source import Source, TableSource

if TYPE_CHECKING:
    from pokeclass.learn.subject import AnySubject

Keywords = Mapping[str, Any]


def is_plain_table(table: Keywords, features: Iterable[Names | None] = ()) -> bool:
    """A file of the user's own with a label is one, unless options name columns of Pokémon."""
    data = table.get("data")
    path = data.lower() if isinstance(data, str) else ""
    is_games = path in defaults.BUNDLED or path.endswith("pokemon.txt")
    if data is None or is_games or (path and os.path.isdir(data)):  # noqa: PTH112
        return False
    named = {key(name) for names in features for name in split_names(names or ())}
    has_label = table.get("label") or table.get("label_file") is not None
    ending = re.search(r"\.(arff|tab)(\.gz)?$", path)
    if table.get("columns") or not (has_label or ending):
        return False
    # A file that ends in .tab may be Orange's, which declares its label, or any with tabs.
    is_unsure = not has_label and ending and ending[1] == "tab"
    if not ((sets := named & defaults.FEATURE_SETS.keys()) or is_unsure):
        return True
    from pokeclass.game.reading.headers import has_features
    from pokeclass.table.sheets import open_sheet

    with collecting_notes():
        sheet, headers = open_sheet(Source(**file_keywords(data, table.get("encoding"))))
    if is_unsure and sheet.label is None:
        return False
    return not any(
        not headers.find(name) and has_features(list(headers.written), name) for name in sets
    )


def subject_of(source: Source) -> "AnySubject":
    if isinstance(source, TableSource):
        from pokeclass.learn.subject import PlainTables

        return PlainTables()
    from pokeclass.pokedex.subject import Dexes

    return Dexes()


def training_source(table: Keywords, features: Iterable[Names | None] = ()) -> Source:
    if not is_plain_table(table, features):
        from pokeclass.game.arguments import lecture_source

        return lecture_source(table)
    usual = TableSource(
        FRAME,
        split=defaults.SHARE,
        drop=headers_in(table.get("drop")),
        category=headers_in(table.get("category")),
        text=headers_in(table.get("words")),
        group=table.get("group"),
        id_header=table.get("id"),
        gap=table.get("gap") or (),
        above=table.get("above"),
    )
    return table_source(table, usual)


def table_source(table: Keywords, usual: TableSource) -> TableSource:
    """`usual` gives what the keywords leave out. Its label file goes with its own data alone."""
    data: Any
    data, labels, encoding = table.get("data"), table.get("label_file"), table.get("encoding")
    decimal = table.get("decimal")
    source = replace(
        usual, split=table.get("split", usual.split), label=table.get("label") or usual.label
    )
    if table.get("columns"):
        note(f"{option('columns')} is for a Pokédex, so it is not used. Rename the header instead.")
    is_path = isinstance(data, str) and usual.data != FRAME
    if data is None or (is_path and os.path.realpath(data) == os.path.realpath(usual.data)):
        source = replace(
            source, encoding=encoding or usual.encoding, decimal=decimal or usual.decimal
        )
    else:
        source = replace(source, label_file=None, decimal=decimal, **file_keywords(data, encoding))
    if labels is None:
        return source
    if is_frame(data) and is_frame(labels) and _has_same_rows(data, labels):
        labels = labels.loc[data.index]
    return replace(source, label_file=Source(**file_keywords(labels, encoding)))


def _has_same_rows(data: Any, labels: Any) -> bool:
    """pandas pairs rows by their index, so labels that were shuffled apart find their rows."""
    return bool(
        labels.index.is_unique and len(data) == len(labels) and set(data.index) == set(labels.index)
    )


def plain_source(classifier: Classifier | None) -> TableSource | None:
    """Return the classifier's source if it is a plain table."""
    source = classifier and classifier.settings.source
    return source if isinstance(source, TableSource) else None


def in_its_game(classifier: Classifier | None, table: Keywords) -> tuple[Classifier, Keywords]:
    """Return the classifier that answers, and the keywords with their game opened."""
    if classifier and plain_source(classifier):
        return classifier, table
    from pokeclass.pokedex.classifiers import classifier_in_game

    return classifier_in_game(classifier, table)


def source_for(classifier: Classifier, table: Keywords) -> Source:
    """Return the classifier's own source, changed by the keywords."""
    if usual := plain_source(classifier):
        return table_source(table, usual)
    from pokeclass.game.arguments import make_source

    return make_source(table, classifier.settings.source)  # type: ignore[arg-type]
