"""A problem is a fault in the user's files, with its place."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Problem:
    name: str  # of the species, move or row that has it
    problem: str
    line: int | None
    file: str
