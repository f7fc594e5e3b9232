"""A column of running text has a 0/1 column for each of its common words."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from pokeclass.core.arrays import Floats, Ints, Mask
from pokeclass.core.training_set import FLAG
from pokeclass.messages import PokeclassError, option, quote
from pokeclass.table.coded import Coded, Packed
from pokeclass.table.identifiers import MANY_ROWS
from pokeclass.table.kinds.category import MOST_VALUES
from pokeclass.table.kinds.feature import Feature, Valued
from pokeclass.table.kinds.kind import Kind
from pokeclass.table.kinds.survey import Survey
from pokeclass.table.kinds.word_bags import IDEOGRAPH, UNSPACED_LETTER, Bags, Corpus
from pokeclass.table.limits import MOST_COLUMNS
from pokeclass.table.notation import Locale
from pokeclass.table.numbers import NOT_AVAILABLE, is_gap
from pokeclass.table.rows import Table

# This leaves room for the flags of gaps, and for some curves and pairs.
MOST_WORDS = MOST_COLUMNS - 100
_SAMPLE = 300
# On average, a name has fewer words than the first of these, even a name in capitals has fewer
# than the second, and an address has fewer than the third.
_PHRASE, _SENTENCE, _LONG_SENTENCE = 3.5, 6, 12
_LONGEST_GAP_WORD = 8


@dataclass(frozen=True)
class Words(Valued, Kind):
    """The vocabulary has the commonest word first. A word that is not in it is passed over."""

    # Unless some training rows were empty, an empty cell is simply a text with no words.
    has_gaps: bool = field(default=False, kw_only=True)

    KIND, COLUMN_KIND = "words", FLAG
    SAVED: ClassVar[dict[str, Any]] = Kind.SAVED | {"has_gaps": bool}
    DECLARED_AS = ("words", "text")

    @classmethod
    def recognise(cls, survey: Survey) -> Self | None:
        found = cls(survey.name, survey.header, gaps=survey.gaps)
        if survey.declared == "words":
            if not any(len(Bags.of([text]).found) for text in survey.uses):
                raise PokeclassError(
                    f"No training row has a word in {quote(survey.header)}. "
                    f"Train without {option('words', survey.header)}."
                )
            return found
        if survey.numerals.plain:
            return None
        texts = list(survey.uses)
        if len(texts) <= min(MOST_VALUES, survey.filled / 2):
            return None
        return found if _is_running_text(texts[:: 1 + len(texts) // _SAMPLE]) else None

    def parse(self, cells: Packed, locale: Locale) -> Coded:
        """Every gap becomes the empty text, which has the code 0."""
        gaps = {*NOT_AVAILABLE, *(word.casefold() for word in self.gaps)}
        longest, coded = max(_LONGEST_GAP_WORD, *map(len, gaps)), cells.coded
        texts = np.array(coded.used_values(), dtype=object)
        is_text = np.fromiter(map(len, texts), np.intp, len(texts)) > longest
        is_text[~is_text] = [
            not (is_gap(text, among_numbers=False) or text.casefold() in gaps)
            for text in texts[~is_text]
        ]
        return Coded(coded.spread(np.cumsum(is_text) * is_text), Corpus(["", *texts[is_text]]))

    def learn(self, training: Table) -> Self:
        codes, corpus = self._texts(training)
        words, rows = list(corpus.bags.numbers), np.bincount(corpus.bags.words_in(codes)[1])
        # A word of one row tells only of that row, but a textbook's few rows have little else.
        fewest = 2 if len(codes) >= MANY_ROWS and rows.max(initial=0) > 1 else 1
        common = sorted(np.flatnonzero(rows >= fewest).tolist(), key=words.__getitem__)
        order = np.argsort(-rows[common], kind="stable")[:MOST_WORDS]
        vocabulary = tuple(words[common[place]] for place in order.tolist())
        return replace(self, vocabulary=vocabulary, has_gaps=not codes.all())

    @cached_property
    def labels(self) -> list[str]:
        """The flag of a gap is labelled `missing`, so that word is quoted."""
        words = (f"'{word}'" if word == "missing" else word for word in self.vocabulary or ())
        return [f"{self.title}: {word}" for word in words]

    def is_known(self, rows: Table) -> Mask:
        if self.has_gaps and self.is_given(rows):
            return self._texts(rows)[0] > 0
        return np.full(len(rows), self.is_given(rows))

    def encode(self, rows: Table) -> Floats:
        codes, corpus = self._texts(rows)
        places, words = corpus.bags.words_in(codes)
        columns = corpus.columns_for(self.vocabulary or ())[words]
        x = np.zeros((len(rows), len(self.labels)), dtype=bool)
        x[places[columns >= 0], columns[columns >= 0]] = True
        return np.asarray(x)

    def values_in(self, rows: Table, row: int) -> Sequence[str]:
        has = self.encode(rows.take(np.array([row])))[0] if self.is_given(rows) else []
        return [(self.vocabulary or ())[column] for column in np.flatnonzero(has).tolist()]

    def value_in(self, rows: Table, row: int) -> str | None:
        return str(rows[self.name][row]) or None

    def _texts(self, rows: Table) -> tuple[Ints, Corpus]:
        coded = rows.coded(self.name)
        if not isinstance(coded.distinct, Corpus):
            coded = self.parse(coded, Locale(rows))
        assert isinstance(coded.distinct, Corpus)
        return coded.codes, coded.distinct


def with_fewer_words(features: Sequence[Feature], most: int) -> list[Feature]:
    """Keep `most` words in all, or as many as the other features leave room for.

    The texts share those equally, and each keeps its commonest.
    """
    texts = sorted((f for f in features if isinstance(f, Words)), key=lambda f: len(f.labels))
    # Each feature may need one more column, to flag its gaps.
    others = len(features) + sum(len(f.labels) for f in features if not isinstance(f, Words))
    room, kept = min(most, MOST_COLUMNS - others), {}
    for done, text in enumerate(texts):
        words = (text.vocabulary or ())[: max(room // (len(texts) - done), 1)]
        kept[text.name], room = replace(text, vocabulary=words), room - len(words)
    return [kept.get(feature.name, feature) for feature in features]


def _is_running_text(texts: list[str]) -> bool:
    """Tell sentences from names, addresses and codes, by their length, capitals and digits."""
    joined = " ".join(texts)
    spaced = [word for word in joined.split() if any(map(str.isalpha, word))]
    # A word takes about two ideographs, or four letters of another script without spaces.
    unspaced = len(re.findall(IDEOGRAPH, joined)) / 2 + len(re.findall(UNSPACED_LETTER, joined)) / 4
    length = max(len(spaced), unspaced) / max(len(texts), 1)
    are_capitalised = 2 * sum(word != word.lower() for word in spaced) >= max(len(spaced), unspaced)
    if sum(bool(re.search(r"\d", text)) for text in texts) > 0.9 * len(texts):
        is_long = length >= (_LONG_SENTENCE if are_capitalised or unspaced else _SENTENCE)
    else:
        is_long = length >= (_SENTENCE if are_capitalised else _PHRASE)
    # Texts that share no word can teach nothing.
    return is_long and bool(np.bincount(Bags.of(texts).found).max(initial=0) > 1)
