"""The ways to make more columns are listed here."""

from collections.abc import Sequence
from functools import partial
from importlib import import_module
from typing import Any

from pokeclass.table.terms.base import Learner

# Each is in the module of its name. They are named rather than imported, as most runs need none.
KINDS = {
    "plain_products": "PlainProducts",
    "curves": "Curves",
    "products": "Products",
    "pairs": "Pairs",
}


def terms_class(kind: str) -> Any:
    return getattr(import_module(f"{__package__}.{kind}"), KINDS[kind])


def learners(options: Sequence[str], pairs: Sequence[tuple[str, str]] = ()) -> list[Learner]:
    """Return the learners for pairs of features to multiply, and for options that name a kind."""
    named: list[Learner] = [partial(terms_class("plain_products").learn, pairs)] if pairs else []
    return named + [terms_class(name).learn for name in options]
