"""The API and the commands assume these when told nothing, and know these names before any load."""

MODEL = "tied"
FEATURES = "all"
TYPES = "water,normal"
DATA = "classic"
SPLIT = 400
# The numbers of a fan game or a table say nothing of which rows were discovered first.
SHARE = "30%"
MODEL_FILE = "pokeclass-model.json"
LECTURE_FEATURES = ("defense,sp_def", "attack,defense", "stats", "all")
LEARNING_MODELS = "separate,tied,logistic"

# Neither is one of the core's models: the first predicts whole typings, and the second chooses.
DUAL, BEST = "dual", "best"
# Among features, this stands for every other column that can be one.
REST = "rest"

BUNDLED = ("classic", "national")
STATS = ("hp", "attack", "defense", "sp_atk", "sp_def", "speed")
TRAITS = ("height", "weight", "color", "egg_groups", "abilities")
FEATURE_SETS = {
    "stats": STATS,
    "all": ("total", *STATS),
    "traits": TRAITS,
    "profile": (*STATS, *TRAITS, "moves"),
    "full": (*STATS, *TRAITS, "moves", "taught_moves"),
}
