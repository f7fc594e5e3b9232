"""A fit's residuals tell how much the product of any two columns would add to it."""

import numpy as np

from pokeclass.core.arrays import Floats


def pair_gains(factors: Floats, residuals: Floats, curvatures: Floats, l2: float) -> Floats:
    """Return Σ_k (Σ r_k f g)² / (Σ h f² g² + l2) for each two columns f, g of factors (n, m).

    That is twice the log-likelihood that one Newton step on the product's weights would gain. The
    residuals r = y − p and the curvatures p (1 − p) are (k, n), and h is the latter's mean.
    """
    squares = factors**2
    denominators = (squares.T * curvatures.mean(axis=0)) @ squares + l2
    # Each row's residuals sum to 0, so the last class's slopes follow from the others'.
    gains, total = np.zeros((2, *denominators.shape), factors.dtype)
    for residual in residuals[:-1]:
        slopes = (factors.T * residual) @ factors
        gains += slopes**2
        total += slopes
    return np.asarray((gains + total**2) / denominators)
