"""A classifier as versioned JSON. docs/model-file.md describes the format."""

import json
import os
import re
import shutil
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from pokeclass.classifier import Classifier, Record
from pokeclass.core import MODELS, model_class
from pokeclass.core.knobs import Knobs
from pokeclass.core.model import Model
from pokeclass.dex.schema import BUNDLED, COLUMNS, FEATURES, MOST_BYTES, MOST_TYPES
from pokeclass.features import NOUNS, Encoder
from pokeclass.messages import PokeclassError
from pokeclass.records import member
from pokeclass.settings import Settings

FORMAT = "pokeclass-model"
VERSION = 1

# The file's opening, by which even a truncated model is known for one.
_OPENING = re.compile(rb'\s*\{\s*"format"\s*:\s*"%b"' % FORMAT.encode())


def save(classifier: Classifier, path: str | os.PathLike[str]) -> None:
    """Write the model file whole or not at all. Only another model file is ever replaced."""
    check_destination(path)
    settings, model = classifier.settings, classifier.model
    if settings.source.data not in BUNDLED:
        # The model may be used from another folder.
        source = replace(settings.source, data=str(Path(settings.source.data).absolute()))
        settings = replace(settings, source=source)
    document = {
        "format": FORMAT,
        "version": VERSION,
        "settings": settings,
        "vocabulary": classifier.encoder.vocabulary,
        "knobs": classifier.knobs,
        "tuned": classifier.tuned,
        "parameters": {name: getattr(model, name).tolist() for name in model.SHAPES},
        "training": classifier.training,
    }
    members = (
        f'"{name}": {json.dumps(value, default=vars, allow_nan=False)}'
        for name, value in document.items()
    )
    _write_atomically("{\n" + ",\n".join(members) + "\n}\n", Path(path))


def check_destination(path: str | os.PathLike[str]) -> None:
    path = Path(path)
    try:
        if not path.absolute().parent.is_dir():
            raise PokeclassError(f"There is no folder {path.parent}. Choose another --model-file.")
        if path.exists() and not (path.is_file() and _is_model(_read(path))):
            raise PokeclassError(
                f"{path} exists and is not a pokeclass model, so it is left as it is. "
                "Choose another --model-file, or use --no-save."
            )
    except OSError as error:
        raise _cannot_write(path, error) from error


def load(path: str | os.PathLike[str]) -> Classifier:
    """Read a model file, and refuse it if any part is missing or malformed."""
    content = _read(Path(path))
    try:
        document = json.loads(content) if _is_model(content) else None
        if document is not None and (version := member(int, document, "version")) <= VERSION:
            _require(version == VERSION, "version has a wrong value")
            return _classifier(document)
    except (ValueError, OverflowError, RecursionError, FloatingPointError, PokeclassError) as error:
        raise PokeclassError(f"{path} is damaged ({error}). Train the model again.") from error
    if document is None:
        raise PokeclassError(f"{path} is not a pokeclass model. Make one with pokeclass train.")
    raise PokeclassError(
        f"{path} has format version {version}, from a newer pokeclass; this one reads up to "
        f"{VERSION}. Upgrade pokeclass, or train the model again."
    )


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(2 * MOST_BYTES)
    except OSError as error:
        raise PokeclassError(
            f"Cannot read the model file {path}: {error.strerror}. "
            "Make one with pokeclass train, or correct --model-file."
        ) from error


def _is_model(content: bytes) -> bool:
    if _OPENING.match(content):
        return True
    try:
        document = json.loads(content)
    except (ValueError, RecursionError):
        return False
    return isinstance(document, dict) and document.get("format") == FORMAT


def _write_atomically(text: str, path: Path) -> None:
    target = path.resolve()
    draft = target.with_name(f".pokeclass-{os.urandom(8).hex()}.tmp")
    try:
        try:
            with draft.open("x", encoding="ascii") as file:
                file.write(text)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise _cannot_write(path, error) from error


def _cannot_write(path: Path, error: OSError) -> PokeclassError:
    return PokeclassError(f"Cannot write {path}: {error.strerror}. Choose another --model-file.")


def _require(condition: object, fault: str) -> None:
    if not condition:
        raise ValueError(fault)


def _classifier(document: dict[str, Any]) -> Classifier:
    settings: Settings = member(Settings, document, "settings")
    vocabulary = member(dict[str, tuple[str, ...]], document, "vocabulary")
    knobs: Knobs = member(Knobs, document, "knobs")
    tuned = member(tuple[str, ...], document, "tuned")
    record: Record = member(Record, document, "training")

    features = settings.features
    _require(settings.model in MODELS, "the model is unknown")
    _require(features and set(features) <= set(FEATURES), "a feature is unknown")
    _require(all(key in COLUMNS for key, _ in settings.source.columns), "a column is unknown")
    _require(set(vocabulary) == set(features) & set(NOUNS), "the vocabulary does not fit")
    _require(knobs.temperature > 0 and set(tuned) <= set(vars(knobs)), "a knob is wrong")
    _require(2 <= len(record.pairs) <= MOST_TYPES, "the number of types is wrong")
    counts = [count for seconds in record.pairs.values() for count in seconds.values()]
    _require(counts and min(counts) > 0 and 0 <= record.correct <= record.rows, "a count is wrong")
    encoder = Encoder(features, vocabulary)
    sizes = {"k": len(record.pairs), "d": len(encoder.columns)}
    widths = {len(part) for part in (*vars(record.spread).values(), *record.means)}
    _require(widths == {sizes["d"]} and len(record.means) == sizes["k"], "a shape is wrong")
    model = _model(model_class(settings.model), document.get("parameters"), sizes)
    return Classifier(settings, encoder, knobs, tuned, record, model)


def _model(model_type: type[Model], parameters: object, sizes: dict[str, int]) -> Model:
    arrays = {}
    for name, axes in model_type.SHAPES.items():
        array = np.array(parameters.get(name) if isinstance(parameters, dict) else None)
        _require(array.dtype.kind in "if", f"{name} is missing or holds more than numbers")
        _require(array.shape == tuple(sizes[axis] for axis in axes), f"{name} has a wrong shape")
        _require(np.isfinite(array).all(), f"{name} holds a number that is not finite")
        arrays[name] = array.astype(float)
    model = model_type(**arrays)
    with np.errstate(all="raise", under="ignore"):
        model.check()
    return model
