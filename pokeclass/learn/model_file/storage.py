"""Read and write a model file, never at the cost of a file that the user wants."""

import json
import os
import re
import stat
from collections.abc import Callable
from pathlib import Path

import numpy as np

from pokeclass.learn.classifier import Classifier
from pokeclass.learn.model_file.document import FORMAT, VERSION, migrated
from pokeclass.learn.model_file.shapes import Document, conformed
from pokeclass.messages import PokeclassError, option
from pokeclass.table.limits import MOST_BYTES
from pokeclass.table.reading.text import check_json_size

_MOST_BYTES = 2 * MOST_BYTES
# Even a truncated model is known for one by this opening.
_OPENING = re.compile(
    rb'\s*\{\s*"format"\s*:\s*"%b"(?:\s*,\s*"version"\s*:\s*(\d{1,18})\b)?' % FORMAT.encode()
)


def save(document: Document, path: str) -> None:
    """Write the file whole or not at all."""
    # Imported here, since reading a model has no use for it.
    from pokeclass.writing import write_whole

    check_destination(path)
    members = (
        f'"{name}": {json.dumps(value, allow_nan=False)}' for name, value in document.items()
    )
    try:
        write_whole(("{\n" + ",\n".join(members) + "\n}\n").encode(), path)
    except OSError as error:
        raise _refusal(f"Cannot write {path}: {error.strerror}.") from error


def check_destination(path: str) -> None:
    """Only an empty file, or a writable model that this release can read, is ever replaced."""
    if path.removesuffix(".").endswith(("/", os.sep)):
        raise _refusal(f"{path} names a folder, not a file.")
    try:
        mode = Path(path).stat().st_mode
    except (FileNotFoundError, NotADirectoryError):
        if not Path(path).absolute().parent.is_dir():
            raise _refusal(f"There is no folder {Path(path).parent}.") from None
        return
    except (OSError, ValueError) as error:
        raise _refusal(f"Cannot write {path}: {getattr(error, 'strerror', error)}.") from error
    version = None
    if stat.S_ISREG(mode):
        content = _read(path)
        version = _version(content) if content else 0
    if version is None:
        raise _refusal(f"{path} exists and is not a pokeclass model, so it is left as it is.")
    if version > VERSION:
        raise _refusal(f"{path} is a model from a newer pokeclass, so it is left as it is.")
    # Renaming over a file needs no right to write to it, so that right is checked here.
    if not (mode & stat.S_IWUSR and os.access(path, os.W_OK)):
        raise _refusal(f"{path} is read-only, so it is left as it is.")


def load(path: str, build: Callable[[Document], Classifier]) -> Classifier:
    content = _read(path)
    if (version := _version(content)) is None:
        raise PokeclassError(f"{path} is not a pokeclass model. Make one with pokeclass train.")
    if version > VERSION:
        raise PokeclassError(
            f"{path} has format version {version}, from a newer pokeclass; this one reads up to "
            f"{VERSION}. Upgrade pokeclass, or train the model again."
        )
    if len(content) > _MOST_BYTES:
        raise PokeclassError(
            f"{path} is over the limit of {_MOST_BYTES // 10**6} MB for a model file. "
            "Train a model with fewer rows or features."
        )
    check_json_size(content, path)
    try:
        document = json.loads(content)
        conformed({"version": int}, document)
        fitted = build(migrated(document))
        with np.errstate(all="raise", under="ignore"):
            fitted.check()
        return fitted
    except (ValueError, OverflowError, RecursionError, FloatingPointError, PokeclassError) as error:
        raise PokeclassError(f"{path} is damaged ({error}). Train the model again.") from error


def _read(path: str) -> bytes:
    try:
        with Path(path).open("rb") as file:
            return file.read(_MOST_BYTES + 1)
    except (OSError, ValueError) as error:
        raise PokeclassError(
            f"Cannot read the model file {path}: {getattr(error, 'strerror', error)}. "
            f"Make one with pokeclass train, or correct {option('path')}."
        ) from error


def _version(content: bytes) -> int | None:
    """Return None for what is no model at all, and 0 for a model that does not say."""
    if (opening := _OPENING.match(content)) and opening[1]:
        return int(opening[1])
    try:
        check_json_size(content, "")
        document = json.loads(content)
    except (ValueError, RecursionError, PokeclassError):
        return 0 if opening else None
    if not (isinstance(document, dict) and document.get("format") == FORMAT):
        return None
    return version if isinstance(version := document.get("version"), int) else 0


def _refusal(cause: str) -> PokeclassError:
    return PokeclassError(f"{cause} Choose another {option('path')}.")
