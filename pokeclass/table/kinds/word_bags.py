"""Texts are cut into words once, however many fits and folds then use them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import count
from typing import NamedTuple

import numpy as np

from pokeclass.core.arrays import Ints

# These scripts put no spaces between words. The second class is Thai, Lao, Burmese, Khmer and kana.
IDEOGRAPH = "[\u3005\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]"
UNSPACED_LETTER = "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff]"
_UNSPACED = re.compile(f"{IDEOGRAPH}|{UNSPACED_LETTER}")
# A phone number seldom comes twice, but one of its length does. Each digit becomes a #.
_LONG_NUMBER = re.compile(r"\d{5,}")
# This parts the texts that are cut in one call. It is word number 0.
_END = "\0"
_TEXTS_PER_CALL = 10_000


class Bags(NamedTuple):
    """Text t has the words numbered `found[starts[t]:starts[t + 1]]`, each once."""

    numbers: dict[str, int]
    found: Ints
    starts: Ints

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Bags":
        numbers = defaultdict(count(1).__next__, {_END: 0})
        pairs = [np.zeros(0, np.int64)]
        for first in range(0, len(texts), _TEXTS_PER_CALL):
            for words in _words_of(texts[first : first + _TEXTS_PER_CALL]):
                found = np.fromiter(map(numbers.__getitem__, words), np.int64, len(words))
                # One number holds both the text and the word, so one sort finds the repeats.
                pairs.append(((first + np.cumsum(found == 0)) << 32 | found)[found > 0])
        both = np.concatenate(pairs)
        both.sort()
        both = both[np.diff(both, prepend=0) > 0]
        starts = np.searchsorted(both, np.arange(len(texts) + 1) << 32)
        return cls(dict(numbers), both & 0xFFFFFFFF, starts)

    def words_in(self, texts: Ints) -> tuple[Ints, Ints]:
        """List the words of these texts as two arrays: the place in `texts`, and the word."""
        sizes = self.starts[texts + 1] - self.starts[texts]
        places = np.repeat(np.arange(len(texts)), sizes)
        shifts = self.starts[texts] - (np.cumsum(sizes) - sizes)
        return places, self.found[np.arange(len(places)) + shifts[places]]


class Corpus(list[str]):
    """A column's distinct texts, which every slice of the column shares along with their words."""

    @cached_property
    def bags(self) -> Bags:
        return Bags.of(self)

    @cached_property
    def _columns(self) -> dict[tuple[str, ...], Ints]:
        return {}

    def columns_for(self, vocabulary: tuple[str, ...]) -> Ints:
        """Return the place in the vocabulary of each word number, or else −1."""
        if vocabulary not in self._columns:
            numbers = self.bags.numbers
            columns = np.full(len(numbers), -1)
            columns[[numbers.get(word, 0) for word in vocabulary]] = range(len(vocabulary))
            self._columns[vocabulary] = columns
        return self._columns[vocabulary]


def _words_of(texts: Sequence[str]) -> Iterator[list[str]]:
    """Yield the words of all the texts, with _END after each text. Then do so for the pairs.

    A word is a run of letters and digits, a currency sign or an emoji. In a script without spaces,
    every two neighbouring characters are a pair. A combining mark stays with its letter.
    """
    joined = _END.join([text.replace(_END, " ") for text in texts])
    joined = unicodedata.normalize("NFKC", joined).casefold().replace("\u2019", "'")
    joined = _LONG_NUMBER.sub(lambda digits: "#" * len(digits[0]), joined)
    # The \w of Python lacks the marks, so the classes are made of the characters at hand.
    classes = dict.fromkeys(("letter", "unspaced", "mark", "sign", "other"), "")
    for character in sorted(set(joined)):
        classes[_class_of(character)] += re.escape(character)
    # No class may be empty, and no text has this character, which Unicode reserves.
    letter, unspaced, mark, sign, _ = (f"{each}\uffff" for each in classes.values())
    word = f"[{letter}][{letter}{mark}]*+"
    yield re.findall(f"{word}(?:'{word})?|#{{5,}}|[{sign}{_END}]", joined)
    if classes["unspaced"]:
        one = f"[{unspaced}][{mark}]*+"
        yield re.findall(f"(?=({one}{one}|(?<![{unspaced}{mark}]){one}|{_END}))", joined)


def _class_of(character: str) -> str:
    category = unicodedata.category(character)
    if category[0] in "LN":
        return "unspaced" if _UNSPACED.match(character) else "letter"
    return "mark" if category[0] == "M" else "sign" if category in ("Sc", "So") else "other"
