"""The public functions and results. An argument means what the option of the same name does.

The commands do all their work through this folder. Beside the public names they use four more:
`read_model`, `check_destination`, `streaming` and `pictures.boundary`.
"""

import sys


def __getattr__(name: str) -> object:
    """The public names can be imported from here as well as from the package."""
    package = sys.modules["pokeclass"]
    if name != "__all__" and name not in package.__all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(package, name)
