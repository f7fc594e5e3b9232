"""A plain table is read for a fitted classifier just as its training table was."""

from pokeclass.learn.classifier import Classifier
from pokeclass.table.labels import Matcher
from pokeclass.table.rows import Table, mapped
from pokeclass.table.source import TableSource


def rows_for(classifier: Classifier, source: TableSource, is_scored: bool) -> Table:
    # Imported here, since pandas is slow to load and typed-in values do without it.
    from pokeclass.table.loading import load_for_model

    trained, matcher = classifier.settings.source, Matcher(classifier.types)
    assert isinstance(trained, TableSource)
    rows = load_for_model(
        source, trained, classifier.settings.features, classifier.types, is_scored
    )
    labels = mapped(rows.labels, lambda label: matcher.find(label) or label)
    return classifier.parse(rows.with_columns(label=labels))
