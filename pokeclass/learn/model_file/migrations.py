"""Each step brings a model file of one format up to the next. A misfit raises ValueError."""

from pokeclass.learn.model_file import columns, terms
from pokeclass.learn.model_file.shapes import Document, as_text, conformed
from pokeclass.table import marks


def from_format(version: int, document: Document) -> Document:
    for migrate in (_from_format_1, _from_format_2, _from_format_3, _from_format_4)[version - 1 :]:
        document = migrate(document)
    return document


def _from_format_1(document: Document) -> Document:
    conformed({"settings": dict, "knobs": dict}, document)
    return document | {
        "settings": document["settings"] | {"smoothing": None, "priors": None},
        "kinds": {},
        "knobs": document["knobs"] | {"shared_l2": 0, "typing_temperature": 1},
        "dual": None,
    }


def _from_format_2(document: Document) -> Document:
    return _with_source(document, {"label": None}) | {"game": {"name": "gen9"}}


def _from_format_3(document: Document) -> Document:
    """Its categories were matched as names are, so they stay so and give the answers they gave."""
    kinds = conformed({"kinds": {str: str}}, document)["kinds"]
    added = dict.fromkeys(("group", "label_file", "id_header"))
    added |= {"drop": [], "category": [], "headers": [], "notations": {}}
    return _with_source(document, added) | {
        "kinds": {name: "name" if kind == "category" else kind for name, kind in kinds.items()},
        "fillings": {},
        "products": None,
    }


def _from_format_4(document: Document) -> Document:
    listed = conformed({"settings": dict, "training": {"marks": [str]}}, document)["training"]
    kept = as_text(marks.as_bytes(marks.distinct(marks.from_hex(listed["marks"]))))
    added = {
        "products": document.get("products") is not None,
        "curves": False,
        "pairs": [],
        "test": None,
    }
    document = document | {
        "settings": document["settings"] | added,
        "training": document["training"]
        | {"features_tell_nothing": False, "marks": kept}
        | dict.fromkeys(("copies", "ids", "test_fingerprint"), ""),
        "stand_ins": [],
        "offsets": None,
        "findings": None,
        "threshold": None,
    }
    return terms.from_format_4(columns.from_format_4(document))


def _with_source(document: Document, keys: Document) -> Document:
    conformed({"settings": {"source": dict}}, document)
    settings = document["settings"]
    return document | {"settings": settings | {"source": settings["source"] | keys}}
