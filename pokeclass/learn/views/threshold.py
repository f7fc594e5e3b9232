"""Reports and answers give a threshold in the same words."""

from pokeclass.learn.threshold import Threshold


def threshold_title(threshold: Threshold) -> str:
    return f"Threshold: {threshold.label} from a probability of {threshold.probability} on"
