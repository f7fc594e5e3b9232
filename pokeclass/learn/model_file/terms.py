"""A model file lists the made columns under `terms`, one entry for each way of making them."""

from dataclasses import replace

from pokeclass.learn.model_file.shapes import Document, conformed, keyed, require
from pokeclass.table.encoder import Encoder
from pokeclass.table.terms.kinds import KINDS, terms_class

SCHEMA = {"terms": [dict]}


def to_keys(encoder: Encoder) -> Document:
    return {"terms": [{"kind": each.KIND, **keyed(each.FIELDS, each)} for each in encoder.made]}


def from_format_4(document: Document) -> Document:
    """Format 4 could make only products, and kept them under a key of their own."""
    fields = conformed({"products": (dict, None)}, document)["products"]
    return document | {"terms": [] if fields is None else [fields | {"kind": "products"}]}


def has_chosen_pairs(document: Document) -> bool:
    return any(entry.get("kind") == "pairs" for entry in document["terms"])


def with_terms(plain: Encoder, document: Document) -> Encoder:
    """Add the made columns that a file lists. Raise ValueError if they do not fit its features."""
    made = []
    for entry in document["terms"]:
        name = conformed({"kind": str}, entry, "terms")["kind"]
        require(name in KINDS, "a kind of term is unknown")
        kind = terms_class(name)
        terms = kind(**conformed(kind.FIELDS, entry, name))
        require(terms.fits(len(plain.columns)), f"the {name} do not fit")
        made.append(terms)
    return replace(plain, made=tuple(made)) if made else plain
