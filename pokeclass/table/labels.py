"""Labels and categories are text as written. This module says when two texts are one value."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping
from typing import Protocol

from pokeclass.messages import quote, some
from pokeclass.names import key, label_key, unknown
from pokeclass.table.numbers import is_gap

_NUMBER = re.compile(r"([-+−]?)(0|[1-9]\d*)(\.\d*)?")
_SAVED_BY_NUMPY = re.compile(r"-?\d\.\d{6,}e[-+]\d\d")
_JOINER = re.compile(r"(?<=[^\W\d])[-_.'](?=[^\W\d])")
# Of each pair, a textbook calls the first positive.
_POSITIVE_FIRST = (
    ("1", "0"),
    ("1", "-1"),
    ("yes", "no"),
    ("y", "n"),
    ("true", "false"),
    ("t", "f"),
    ("positive", "negative"),
    ("+", "-"),
)
# A spelling is a slip if the usual one is ten times as common and it has few rows, or fifty times.
_FEW_SLIPS, _RARER, _FAR_RARER = 5, 10, 50
_LONGEST_CODE = 2


class Naming(Protocol):
    """A subject orders and matches the names of its classes through these."""

    def in_order(self, labels: Iterable[str]) -> list[str]: ...

    def type_key(self, label: str) -> str:
        """Return the same for two labels that may name one class."""

    def choose_type(self, name: str, labels: Collection[str], noun: str = ...) -> str:
        """Return the label that a name typed by the user means, or raise an error."""


class AsWritten:
    def in_order(self, labels: Iterable[str]) -> list[str]:
        """The positive class of two comes first. Otherwise numbers rise and words are sorted."""
        ordered = sorted(set(labels) - {""})
        by_key = {loose_key(label): label for label in ordered}
        for pair in _POSITIVE_FIRST if len(ordered) == 2 else ():
            if set(pair) == set(by_key):
                return [by_key[each] for each in pair]
        if all(map(_NUMBER.fullmatch, ordered)):
            ordered.sort(key=lambda label: float(exact_key(label)))
        return ordered

    def type_key(self, label: str) -> str:
        return loose_key(label)

    def choose_type(self, name: str, labels: Collection[str], noun: str = "class") -> str:
        """`iris setosa` finds Iris-setosa, but `A-` never finds A+."""
        for spell in (exact_key, loose_key, lambda label: _JOINER.sub("", label_key(label))):
            if len(found := [label for label in labels if spell(label) == spell(name)]) == 1:
                return found[0]
        raise unknown(name, labels, noun)


AS_WRITTEN = AsWritten()


def exact_key(text: str) -> str:
    """Return the same for texts that no user could mean to differ, such as 1 and 1.0."""
    if text.isascii() and text.isalnum():
        return text
    text = _plain(text)
    if not (number := _NUMBER.fullmatch(text)):
        return text
    sign, whole, decimals = number.groups("")
    return "-" * (sign in ("-", "−")) + whole + (decimals if decimals.strip(".0") else "")


def loose_key(text: str) -> str:
    """Return the same also for texts that differ only in case, spaces or a number's last zeros."""
    text = exact_key(text)
    return (
        text.rstrip("0")
        if "." in text and _NUMBER.fullmatch(text)
        else text.casefold().replace(" ", "")
    )


def _plain(text: str) -> str:
    """Spaces are evened out, and NumPy's 1.000000000000000000e+00 is written 1."""
    if text.isascii() and text.isalnum():
        return text
    if _SAVED_BY_NUMPY.fullmatch(text):
        return repr(float(text)).removesuffix(".0")
    return " ".join(unicodedata.normalize("NFC", text).split())


def usual_spellings(uses: Mapping[str, int], are_declared: bool = False) -> dict[str, str]:
    """Map each text to the spelling of its value. `uses` counts the rows that have each text.

    A text that differs from a commoner one only in case or spaces is that value if it is rare
    enough to be a slip, unless the file declares its values.
    """
    spellings = {text: _plain(text) for text in uses}
    for texts in look_alikes(uses):
        values: dict[str, list[str]] = {}
        for text in sorted(texts, key=lambda text: (-uses[text], len(text), text)):
            values.setdefault(exact_key(text), []).append(text)
        rows = {value: sum(map(uses.__getitem__, own)) for value, own in values.items()}
        usual = max(rows, key=rows.__getitem__)
        slips = set() if are_declared else _slips(rows, usual)
        for value, own in values.items():
            spellings |= dict.fromkeys(own, _plain(values[usual if value in slips else value][0]))
    return spellings


def _slips(rows: Mapping[str, int], usual: str) -> set[str]:
    """In a code such as aa, mS or AaBb the case is often the meaning, so it needs more proof."""
    others = rows.keys() - {usual}
    if not all(map(_is_word, rows)):
        return others if all(rows[value] == 1 < rows[usual] for value in others) else set()
    return {
        value
        for value in others
        if rows[value] == 1
        or rows[value] * (_RARER if rows[value] <= _FEW_SLIPS else _FAR_RARER) <= rows[usual]
    }


def _is_word(text: str) -> bool:
    if any(text.lower() in pair for pair in _POSITIVE_FIRST):
        return True
    return len(text) > _LONGEST_CODE and not re.fullmatch(r"(?i)(([a-z])\2)+", text)


def spelling_notes(header: str, spellings: Mapping[str, str]) -> list[str]:
    """Say which texts were taken for slips, and which were kept apart though they look alike."""
    slips = [
        f"{quote(text)} as {quote(usual)}"
        for text, usual in spellings.items()
        if text != usual and exact_key(text) != exact_key(usual)
    ]
    alike = [" and ".join(map(quote, group)) for group in look_alikes(set(spellings.values()))]
    findings = {
        "a rare spelling is read as the usual one": slips,
        "these are common enough to be different values": alike,
    }
    return [f"In {quote(header)}, {what}: {some(each)}." for what, each in findings.items() if each]


def are_codes(values: Collection[str]) -> bool:
    """Tell whether the values are short codes such as EU or APAC, among which NA is one more."""
    values = [value for value in values if not is_gap(value, among_numbers=False)]
    codes = sum(bool(re.fullmatch("[A-Z]{2,5}", value)) for value in values)
    return 2 * codes > len(values) and not is_yes_or_no(values)


def is_yes_or_no(values: Iterable[str]) -> bool:
    return {value.lower() for value in values} in map(set, _POSITIVE_FIRST)


def look_alikes(values: Iterable[str]) -> list[list[str]]:
    """Return the groups of values that differ only in case or spaces."""
    alike: dict[str, list[str]] = {}
    for value in sorted(values):
        alike.setdefault(loose_key(value), []).append(value)
    return [group for group in alike.values() if len(group) > 1]


def stray_labels(uses: Mapping[str, int]) -> list[str]:
    """Punctuation tells labels apart, but in a single row it is more likely a slip."""
    usual = {key(label) for label in uses if uses[label] > 1}
    return [label for label in uses if uses[label] == 1 and key(label) in usual]


class Matcher:
    """A matcher finds which of a model's values a text from another file stands for.

    Where values differ only in case, a third spelling is none of them. Formats up to 4 took the
    first, and so does a matcher that `guesses`.
    """

    def __init__(self, values: Collection[str], guesses: bool = False) -> None:
        self._exact = {exact_key(value): value for value in values}
        self._loose: dict[str, str | None] = {}
        for value in values:
            if self._loose.setdefault(loose := loose_key(value), value) != value and not guesses:
                self._loose[loose] = None

    def find(self, text: str) -> str | None:
        return self._exact.get(exact_key(text)) or self._loose.get(loose_key(text))
