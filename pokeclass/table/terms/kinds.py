"""The ways to make more columns are listed here."""

from collections.abc import Sequence
from functools import partial

from pokeclass.table.terms.base import Learner, Terms
from pokeclass.table.terms.curves import Curves
from pokeclass.table.terms.pairs import Pairs
from pokeclass.table.terms.plain_products import PlainProducts
from pokeclass.table.terms.products import Products

KINDS: dict[str, type[Terms]] = {
    kind.KIND: kind for kind in (PlainProducts, Curves, Products, Pairs)
}
_BY_OPTION: dict[str, Learner] = {"curves": Curves.learn, "products": Products.learn}


def learners(options: Sequence[str], pairs: Sequence[tuple[str, str]] = ()) -> list[Learner]:
    """Return the learners for the options that are on, and for pairs of features to multiply."""
    named: list[Learner] = [partial(PlainProducts.learn, pairs)] if pairs else []
    return named + [_BY_OPTION[name] for name in options]
