"""A mapping whose values cost enough to be put off."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Generic, TypeVar

K = TypeVar("K")
S = TypeVar("S")
V = TypeVar("V")


@dataclass(frozen=True, repr=False)
class Lazy(Mapping[K, V], Generic[K, S, V]):
    """Each value is made from its key and its source when first used, and then kept."""

    sources: Mapping[K, S]
    make: Callable[[K, S], V]
    made: dict[K, V] = field(default_factory=dict)

    def __getitem__(self, key: K) -> V:
        if key not in self.made:
            self.made[key] = self.make(key, self.sources[key])
        return self.made[key]

    def __contains__(self, key: object) -> bool:
        return key in self.sources

    def __iter__(self) -> Iterator[K]:
        return iter(self.sources)

    def __len__(self) -> int:
        return len(self.sources)
