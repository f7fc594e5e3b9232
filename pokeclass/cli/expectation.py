"""`--expect` checks the answers as they go by, so that none is worked out twice."""

from dataclasses import dataclass, field

from pokeclass.answers.batch import Batch
from pokeclass.learn.classifier import Classifier
from pokeclass.messages import some_of
from pokeclass.table.rows import place

_EXAMPLES = 5


@dataclass
class Expectation:
    text: str
    classifier: Classifier | None
    gives_lines: bool  # the rows come from a file
    expected: list[str] = field(default_factory=list)
    wrong: int = 0
    examples: list[str] = field(default_factory=list)

    @property
    def shortfall(self) -> str:
        answers = some_of(self.examples, self.wrong, _EXAMPLES)
        return f"Expected {'/'.join(self.expected)}, but the answer is {answers}."

    def check(self, batch: Batch) -> Batch:
        typings = batch.columns().get("typing") if "/" in self.text else None
        self.expected = self.expected or self._labels(batch, bool(typings))
        if typings and self.expected[1:]:
            given = [typing.replace("|", "/") for typing in typings]
        else:
            given = batch.predicted
        right = {"/".join(self.expected), "/".join(reversed(self.expected))}
        wrong = [row for row, answer in enumerate(given) if answer not in right]
        self.wrong += len(wrong)
        self.examples += (f"{given[n]} for {self._named(batch, n)}" for n in wrong[:_EXAMPLES])
        return batch

    def _named(self, batch: Batch, row: int) -> str:
        rows, name = batch.rows, str(batch.rows["name"][row])
        if not name:
            return rows.where(row)
        line = rows.lines[row] if self.gives_lines else 0
        return f"{name} ({place(rows.source, line)})" if line else name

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
