"""What the API and the commands assume when told nothing."""

MODEL = "tied"
FEATURES = "all"
TYPES = "water,normal"
DATA = "classic"
SPLIT = 400
# A fan game's numbers say nothing of what was discovered first.
SHARE = "30%"
MODEL_FILE = "pokeclass-model.json"

LECTURE_FEATURES = ("defense,sp_def", "attack,defense", "stats", "all")
LEARNING_MODELS = "separate,tied,logistic"
