"""Keep a classifier in a file, and read it back."""

import os

from pokeclass.arguments import plain_argument, public
from pokeclass.learn.classifier import Classifier
from pokeclass.learn.model_file import document, storage
from pokeclass.learn.model_file.shapes import Document
from pokeclass.table.source import TableSource


@public()
def save(classifier: Classifier, path: str | os.PathLike[str]) -> None:
    """Write a model file, whole or not at all."""
    fitted = plain_argument("classifier", classifier)
    if isinstance(fitted.settings.source, TableSource):
        return storage.save(document.to_document(fitted), os.fspath(path))
    from pokeclass.typings.document import to_document

    return storage.save(to_document(fitted), os.fspath(path))


@public()
def load(path: str | os.PathLike[str]) -> Classifier:
    """Read a model file, and refuse it if any part is missing or malformed."""
    return storage.load(os.fspath(path), _classifier_in)


def _classifier_in(saved: Document) -> Classifier:
    if saved["game"] is None:
        return document.from_document(saved)
    from pokeclass.typings.document import from_document

    return from_document(saved)
