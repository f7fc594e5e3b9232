"""`--expect` checks the answers as they go by, so that none is worked out twice."""

from dataclasses import dataclass, field

from pokeclass.answers.batch import Batch
from pokeclass.learn.classifier import Classifier


@dataclass
class Expectation:
    text: str
    classifier: Classifier | None
    expected: list[str] = field(default_factory=list)
    wrong: list[str] = field(default_factory=list)

    def check(self, batch: Batch) -> Batch:
        typings = batch.columns().get("typing") if "/" in self.text else None
        self.expected = self.expected or self._labels(batch, bool(typings))
        given = (
            [typing.split("|") for typing in typings]
            if typings and self.expected[1:]
            else [[first] for first in batch.predicted]
        )
        self.wrong += (
            f"{'/'.join(answer)} for {name or 'an unnamed row'}"
            for answer, name in zip(given, batch.names, strict=True)
            if set(answer) != set(self.expected)
        )
        return batch

    def _labels(self, batch: Batch, is_typing: bool) -> list[str]:
        """Return a first label or, from a model that gives typings, a pair."""
        classifier, types = self.classifier, sorted(batch.types)
        if classifier and is_typing:
            return classifier.choose_answer(self.text, is_pair=True)
        if classifier:
            noun = f"{classifier.words.type} for this model:"
            return [classifier.naming.choose_type(self.text, types, noun)]
        from pokeclass.game.sources.official import official

        if is_typing:
            return official().choose_typing(self.text, types)
        return [official().choose_type(self.text, types, "type for this model:")]
