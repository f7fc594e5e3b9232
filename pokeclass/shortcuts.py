"""`classifier.predict(...)` is short for `pokeclass.predict(classifier, ...)`, and so on."""

from collections.abc import Callable
from typing import Any, ClassVar


class Shortcuts:
    # The package sets this to look up its public functions, so that no lower layer imports them.
    public: ClassVar[Callable[[str], Callable[..., Any]]]

    def predict(self, *rows: Any, **options: Any) -> Any:
        return Shortcuts.public("predict")(self, *rows, **options)

    def evaluate(self, **options: Any) -> Any:
        return Shortcuts.public("evaluate")(self, **options)

    def explain(self, *row: Any, **options: Any) -> Any:
        return Shortcuts.public("explain")(self, *row, **options)

    def save(self, path: Any) -> None:
        Shortcuts.public("save")(self, path)
