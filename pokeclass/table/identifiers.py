"""A column that only identifies its rows is known by its header or by counting them."""

import re

import numpy as np

from pokeclass.core.arrays import Floats

# In fewer rows, whole numbers may all differ by chance, and words by design.
MANY_ROWS, FEW_ROWS = 20, 5
# Whole numbers from here on have more digits than any instrument measures.
_LONG_NUMBER = 1e15

_ID = r"(?i:(^|[\W_])[gu]?u?id($|[\W_]))|[a-z]I[dD]$"
# A number or code of one of these names it. That of anything else, as a Mach number, is a measure.
_THINGS = (
    "account|applicant|application|booking|card|case|claim|client|contract|cust|customer|emp|"
    "employee|entry|invoice|item|listing|loan|member|movie|obs|observation|order|participant|"
    "passenger|patient|person|phone|player|policy|product|record|reference|registration|"
    "respondent|roll|row|s|sample|serial|sl|sr|student|study|subject|ticket|transaction|user"
)
_SERIAL = rf"(?i)(^|[\W_])({_THINGS})([\W_]*(id|no|nr|num|number|key|code)\.?)+$"
# An index may be one of prices, and a number a count, so these need numbers that never repeat.
_COUNTER = r"(?i)(#|no\.?|nr\.?|num|number|index|row|rownames|unnamed: \d+)"
# So does a word that ends in id, as studyid or PID does, unless it is English, as max_bid is.
_ENDS_IN_ID = r"(?i)(?<!a|b|o)(?<!ac|qu|lu|gr|br|al|ol|um|ip|ap|ov|ig)(?<![\W_]m)(?<!^m)id$"


def is_id_header(header: str) -> bool:
    return bool(re.search(_ID, header) or re.search(_SERIAL, header))


def is_counter_header(header: str) -> bool:
    return bool(re.fullmatch(_COUNTER, header) or re.search(_ENDS_IN_ID, header))


def is_code_header(header: str) -> bool:
    return is_id_header(header) or bool(re.search(r"(?i)code$|^zip$", header))


def numbers_identify_rows(numbers: Floats, header: str, rows_in_file: int, is_first: bool) -> bool:
    """Whole numbers that seldom repeat do if they are named as an ID, or count the rows.

    `numbers` has no gaps.
    """
    if (numbers[:MANY_ROWS] % 1 > 0).any():
        return False
    if not len(numbers) or numbers.min() < 0 or (np.floor(numbers) < numbers).any():
        return False
    low, high, filled = numbers.min(), numbers.max(), len(numbers)
    if 2 * (high - low + 1) <= filled or 2 * (different := count_distinct(numbers)) <= filled:
        return False
    # A card's number is longer than any measurement, and every card's is equally long.
    if is_id_header(header) or (low > _LONG_NUMBER and len(f"{low:.0f}") == len(f"{high:.0f}")):
        return True
    is_long = filled >= MANY_ROWS
    if different < filled or (is_counter_header(header) and (is_long or low <= 1)):
        return different == filled
    is_dense = high - low < rows_in_file * (1.1 if is_long else 1)
    # In a short table, ages from 20 to 44 may be dense by chance or by design.
    is_count = low <= 2 + rows_in_file / 10 or filled >= 5 * MANY_ROWS
    is_in_order = filled > FEW_ROWS and (np.diff(numbers) > 0).all()
    # Out of order they may be ranks, unless they come first or are headed like Case or Subject.
    names_rows = is_first or bool(re.fullmatch(_THINGS, header.lower()))
    return bool(is_dense and is_count and (is_in_order or (is_long and names_rows)))


def count_distinct(numbers: Floats) -> int:
    return int(np.count_nonzero(np.diff(np.sort(numbers)))) + bool(len(numbers))
