"""A table in which one class is rare."""

import numpy as np
import pandas as pd


def rare_class(seed=0, rows=1000):
    """About one loan in ten is late. `debt` tells much of which, and `noise` nothing."""
    generator = np.random.default_rng(seed)
    debt = generator.gamma(6, 150, rows).round(2)
    is_late = debt + generator.logistic(0, 100, rows) > 1450
    noise = generator.normal(size=rows).round(3)
    return pd.DataFrame({"debt": debt, "noise": noise, "late": np.where(is_late, "Yes", "No")})
