"""A line of a battle starts with one of a few words."""

from pokeclass.messages import PokeclassError
from pokeclass.names import choose, key

# Each word, and what follows it.
WORDS = {
    "foe": "NAME",
    "saw": "MOVE",
    "hit": "ATTACK=RESULT",
    "ability": "NAME",
    "item": "NAME",
    "tera": "TYPE",
    "type": "TYPING",
    "forget": "",
    "next": "",
    "foes": "",
    "mine": "MOVE, MOVE...",
    "my-ability": "NAME",
    "party": "NAME = MOVE, MOVE...",
    "me": "NAME",
    "undo": "",
}


def parse_line(line: str) -> tuple[str, str]:
    """Return a line's word and the rest. An empty line or a comment has neither."""
    if not (parts := line.split()) or parts[0].startswith("#"):
        return "", ""
    word, text = choose(parts[0], {word: word for word in WORDS}, "word"), " ".join(parts[1:])
    if bool(text) != bool(WORDS[word]) and not is_question(word, text):
        raise usage(word)
    return word, text


def is_question(word: str, text: str) -> bool:
    """Return whether a line only asks where the run stands, and so is not written down."""
    return word in ("", "foes", "party") and not text


def usage(word: str) -> PokeclassError:
    return PokeclassError(f"Write it as: {word} {WORDS[word]}".strip())


def is_none(text: str) -> bool:
    return key(text) == "none"
