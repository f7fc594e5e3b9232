"""Input past these limits is refused before the memory that they guard is spent."""

MOST_BYTES = 200_000_000
MOST_CELLS = 100_000_000
MOST_HEADERS = 200_000
MOST_JSON_OBJECTS, MOST_JSON_VALUES = 5_000_000, 20_000_000
MOST_CLASSES = 200
MOST_COLUMNS = 2000
