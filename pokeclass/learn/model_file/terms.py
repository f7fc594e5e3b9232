"""The columns that are made from the features' own are kept under these keys of a model file."""

from dataclasses import replace
from typing import Any

from pokeclass.learn.model_file.shapes import Document, keyed, require
from pokeclass.table.encoder import Encoder
from pokeclass.table.products import Products

_FACTORS = ("medians", "widths", "centres", "deviations")
_PRODUCTS: dict[str, Any] = {key: [float] for key in _FACTORS} | {"terms": [[int]]}
SCHEMA = {"products": (_PRODUCTS, None)}


def to_keys(encoder: Encoder) -> Document:
    return {"products": encoder.products and keyed(_PRODUCTS, encoder.products)}


def from_format_4(document: Document) -> Document:
    return document


def with_terms(plain: Encoder, document: Document) -> Encoder:
    if document["products"] is None:
        return plain
    products, width = Products(**document["products"]), len(plain.columns)
    require(
        all(len(getattr(products, key)) == width for key in _FACTORS)
        and all(len(t) in (1, 2) and 0 <= min(t) <= max(t) < width for t in products.terms),
        "the products do not fit",
    )
    return replace(plain, products=products)
