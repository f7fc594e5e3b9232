"""The name in a `foe` line is a species, perhaps with words such as "wild", or else a label."""

import re
from collections.abc import Iterator

from pokeclass.battles.world import World
from pokeclass.game.bundled import dex_of
from pokeclass.game.lookup import Index
from pokeclass.game.sources.official import official
from pokeclass.game.spellings import meant_by
from pokeclass.messages import quote
from pokeclass.names import key, nearest
from pokeclass.reporting import note

# Onyx is this close to Onix.
_NEAR_MISS = 0.75
_WORDS = (
    "the|an?|wild|shiny|foe|enemy|opposing|another|male|female|alpha|dynamax|gigantamax|appeared"
)
_LEVEL = r"(?:level|lvl?|l)\W*\d{1,3}"
# The games write "The opposing Onix" and "Brock's Onix", and players add a level or a count.
_BEFORE = re.compile(rf"^\W*(?:{_WORDS}|{_LEVEL}|.+['\u2019]s)\W+", re.IGNORECASE)
_AFTER = re.compile(
    rf"[^\w♀♂]+(?:{_WORDS}|{_LEVEL}|\d{{1,3}}|[mf])[^\w♀♂]*$"
    r"|\s*[♀♂]$|lvl?\W*\d{1,3}$",
    re.IGNORECASE,
)
# The dex has the sex after the name, as in Nidoran♀ and Indeedee-F.
_SEX_FIRST = re.compile(r"\b(?:(f)emale|(m)ale)\s+(\w+)", re.IGNORECASE)


def species_named(world: World, text: str) -> str | None:
    """Return the species that the text names, past any level, sex or word such as "wild".

    Each word is taken off only if the name is not found with it, so Porygon 2 stays Porygon2.
    """
    for start in _shortened(_SEX_FIRST.sub(r"\3 \1\2", text), _BEFORE):
        for name in _shortened(start, _AFTER):
            # Ace is short for Cinderace, but "Brock's ace" is a label.
            is_nickname = name != text and name.isalpha() and meant_by("pokemon", name)
            if not is_nickname and world.find_row(name):
                return world.dex_name(name)
    return None


def _shortened(text: str, word: re.Pattern[str]) -> Iterator[str]:
    """Yield the text, and then what is left as one word after another is taken off."""
    yield text
    while word.search(text):
        yield (text := word.sub("", text, count=1))


def note_label(world: World, label: str) -> None:
    """Warn of a label that the player may have meant as a species."""
    game, names, words = world.game, world.index.names, label.split()
    starting = (name for name in names if label[3:] and key(name).startswith(key(label)))
    near = nearest(label, names, _NEAR_MISS) or next(starting, None)
    for word in words if words[1:] else ():
        near = near or nearest(word, names, _NEAR_MISS)
    is_in_later_game = not (game.is_latest or label.isdigit()) and _in_latest_game(label)
    if near or is_in_later_game:
        hint = f" Did you mean {near}? If so, undo." if near else ""
        note(f"{quote(label)} is not a species of {game.name}, so it is only a label.{hint}")


def _in_latest_game(name: str) -> bool:
    return Index(dex_of(official())).find(name) is not None
