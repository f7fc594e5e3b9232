"""Before any work, the size of a table settles which candidates and columns there is room for."""

from dataclasses import dataclass
from math import sqrt

import numpy as np

from pokeclass.learn.best.contest import Contest
from pokeclass.learn.best.pairing import ROUNDS
from pokeclass.learn.training import Training
from pokeclass.messages import PokeclassError
from pokeclass.table.limits import MOST_COLUMNS
from pokeclass.table.terms.curves import Curves
from pokeclass.table.terms.products import Products

# The saved model's matrix of training rows has at most so many cells, and it so many weights.
_MOST_CELLS, _MOST_WEIGHTS = 110_000_000, 40_000
_MOST_PRODUCTS = 1000
# A curve has ramps in step with the root of the rows, within these bounds.
_FEWEST_RAMPS, _RAMPS_PER_ROOT, _USUAL_RAMPS, _MOST_RAMPS = 3, 0.5, 10, 32
# Tuning a model takes time in step with its covariances' columns cubed.
_MOST_CUBED = 10**9


@dataclass(frozen=True)
class Room:
    curves: Curves | None
    pairs: int
    products: Products | None

    @classmethod
    def of(cls, whole: Training, contest: Contest) -> "Room":
        """Pairs get up to a third of the columns, curves what they need, and products the rest."""
        plain, asked = contest.plain, {type(terms): terms for terms in whole.encoder.made}
        most = min(MOST_COLUMNS, _MOST_CELLS // len(whole.rows), _MOST_WEIGHTS // len(whole.types))
        left = max(most - len(whole.encoder.columns), 0)
        pairs = min(ROUNDS[-1], max(left // 3, min(ROUNDS[1], plain.room)))
        left -= pairs
        if not isinstance(curves := asked.get(Curves), Curves):
            wanted = np.clip(_RAMPS_PER_ROOT * sqrt(len(plain.x)), _USUAL_RAMPS, _MOST_RAMPS)
            count = min(int(wanted), left // max(int(plain.is_number.sum()), 1))
            curves = Curves.learn(plain, count) if count >= _FEWEST_RAMPS else Curves((), (), ())
            left -= len(curves.columns)
        products, room = None, min(left, _MOST_PRODUCTS)
        # Any two features have at least one product, so this spares learning far too many.
        if Products not in asked and len(whole.encoder.features) ** 2 / 2 <= room:
            products = Products.learn(plain)
        has_products = products and 0 < len(products.terms) <= room
        return cls(curves if curves.columns else None, pairs, products if has_products else None)


def check_speed(model: str, classes: int, columns: int) -> None:
    """Refuse a lecture model that would take far longer to tune than it is worth."""
    covariances = {"naive-bayes": 0, "separate": 2 * classes}.get(model, 1)
    if covariances * columns**3 > _MOST_CUBED:
        raise PokeclassError(f"it is too slow to tune on {columns:,} columns. Train it alone.")
