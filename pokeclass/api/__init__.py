"""One module for each question, with its public function and its result."""

import sys


def __getattr__(name: str) -> object:
    """The public names can be imported from here as well as from the package."""
    package = sys.modules["pokeclass"]
    if name != "__all__" and name not in package.__all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(package, name)
