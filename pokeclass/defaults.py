"""What the API and the commands assume when told nothing."""

from pokeclass.dex.schema import STATS, TRAITS

MODEL = "tied"
FEATURES = "all"
TYPES = "water,normal"
DATA = "classic"
SPLIT = 400
MODEL_FILE = "pokeclass-model.json"

FEATURE_SETS = {
    "stats": STATS,
    "all": ("total", *STATS),
    "traits": TRAITS,
    "profile": (*STATS, *TRAITS, "moves"),
    "full": (*STATS, *TRAITS, "moves", "taught_moves"),
}
LECTURE_FEATURES = ("defense,sp_def", "attack,defense", "stats", "all")
