"""A plain table is read for a fitted classifier just as its training table was."""

from pokeclass.learn.classifier import Classifier
from pokeclass.table.rows import Table
from pokeclass.table.source import TableSource


def rows_for(classifier: Classifier, source: TableSource, is_scored: bool) -> Table:
    # Imported here, since pandas is slow to load and typed-in values do without it.
    from pokeclass.table.loading import load_for_model
    from pokeclass.table.splitting import with_split_column

    trained, rows_by_class = classifier.settings.source, classifier.training.by_type
    assert isinstance(trained, TableSource)
    classes = sorted(rows_by_class, key=rows_by_class.__getitem__, reverse=True)
    rows = load_for_model(source, trained, classifier.settings.features, classes, is_scored)
    return with_split_column(classifier.parse(rows), trained, source.split)
