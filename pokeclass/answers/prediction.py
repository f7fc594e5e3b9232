"""What `predict` says of one row."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from pokeclass.display.output import chance


@dataclass(frozen=True)
class Typing:
    """A row may belong to these one or two classes, with this probability."""

    types: list[str]
    probability: float


@dataclass(frozen=True)
class Prediction:
    """The fields are the keys of JSON, but for the last. A subject's subclass adds its own."""

    id: int | str | None
    name: str | None
    predicted: str
    probabilities: dict[str, float] | None  # likeliest first
    scores: dict[str, float] | None  # for least squares, which has no probabilities
    actual: list[str] | None
    actual_in_model: bool | None
    in_training_set: bool | None
    model: str
    game: str | None
    # Its place in its table, from 1, which stands in for a name. None if it has no table.
    row_number: int | None = field(default=None, compare=False, kw_only=True)

    if TYPE_CHECKING:
        # One function answers for every subject, so its callers may use any subclass's fields.
        def __getattr__(self, name: str) -> Any: ...

    def shown_answer(self) -> tuple[str, str]:
        """Return the answer and its chance, as a table shows them."""
        chances = self.probabilities
        return self.predicted, chance(chances[self.predicted]) if chances else "-"

    def likeliest(self) -> list[Typing]:
        """List the possible answers, likeliest first."""
        return [Typing([name], p) for name, p in (self.probabilities or {}).items()]

    def remarks(self) -> list[str]:
        """Return the lines that stand under the likeliest answers."""
        return []

    def __repr__(self) -> str:
        return f"Prediction(id={self.id}, name={self.name!r}, predicted={self.predicted!r})"
