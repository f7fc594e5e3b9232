"""A report lists the candidates that `best` tried."""

from typing import NamedTuple


class Candidate(NamedTuple):
    """The measures are cross-validated on the training rows."""

    model: str
    products: bool
    log_loss: float
    accuracy: float
    curves: bool = False
    title: str = ""  # as the report shows it
    weight: float = 0.0  # in the blend
