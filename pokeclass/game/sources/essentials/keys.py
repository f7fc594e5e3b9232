"""These are the keys that Essentials v16 to v21 know, and the test for a misspelling of one."""

import re
from collections.abc import Collection, Mapping
from functools import lru_cache

_OF_SPECIES = """
    Name InternalName FormName FormNames Types Type1 Type2 Type3 BaseStats GenderRatio GenderRate
    GrowthRate BaseExp BaseEXP EVs EffortPoints CatchRate Rareness Happiness Abilities
    HiddenAbilities HiddenAbility Moves TutorMoves EggMoves EggGroups Compatibility HatchSteps
    StepsToHatch Incense Offspring Height Weight Color Shape Habitat Category Kind Pokedex
    Generation Flags RegionalNumbers WildItemCommon WildItemUncommon WildItemRare Evolutions
    Evolution BattlerPlayerX BattlerPlayerY BattlerEnemyX BattlerEnemyY BattlerAltitude
    BattlerShadowX BattlerShadowSize PokedexForm MegaStone MegaMove MegaMessage UnmegaForm
"""
_OF_MOVES = """
    Name Type Category Power BaseDamage Accuracy TotalPP Target Priority FunctionCode Flags
    EffectChance Description
"""
_OF_TYPES = """
    Name InternalName IconPosition IsSpecialType IsPseudoType Flags Weaknesses Resistances
    Immunities
"""
# Each file's base name leads to the keys of its sections.
REAL_KEYS = {
    "pokemon": tuple(_OF_SPECIES.split()),
    "pokemon_forms": tuple(_OF_SPECIES.split()),
    "pokemonforms": tuple(_OF_SPECIES.split()),
    "moves": tuple(_OF_MOVES.split()),
    "types": tuple(_OF_TYPES.split()),
    "abilities": ("Name", "Description", "Flags"),
}
EVERY_KEY = frozenset(name.lower() for names in REAL_KEYS.values() for name in names)
# These keys only place a picture, so nothing is lost if one of them repeats.
PICTURE_KEYS = frozenset(name for name in EVERY_KEY if name.startswith(("battler", "icon")))
TYPE_KEYS = ("types", "type1", "type2", "type3")
# Many words are one letter away from these short keys, which a game may well do without.
_OPTIONAL_SHORT_KEYS = ("kind", "shape", "flags", "evs", "type3")
# A section that has the second key of a pair is in the other layout, and has no use for the first.
_OTHER_LAYOUT = {"types": "type1", "type1": "types", "type2": "types"}
_LONG_KEY = 9
# Other words of the same stem, such as Resists or WeakTo, can only mean a list of the chart.
_CHART_WORD = re.compile(r"(weak|resist|immun)(e|e?s|ed|[ae]nt|[ae]nces?|ness|ity)?_?(to|against)?")


def key_meant(
    written: str, base: str, in_section: Collection[str], uses: Mapping[str, int]
) -> str | None:
    """Return the real key that a key misspells, or None for a real key or a game's own.

    `in_section` holds the section's keys, and `uses` counts the file's, both in lower case.
    """
    likely = [
        (distance, -uses.get(real.lower(), 0), real)
        for distance, real in _near_keys(written, base)
        if not distance or _is_wanted(real.lower(), in_section, uses)
    ]
    return min(likely)[2] if likely else None


def _is_wanted(real: str, in_section: Collection[str], uses: Mapping[str, int]) -> bool:
    """A key that stands beside the one that it resembles, as Shade beside Shape, is no slip."""
    if real in in_section or _OTHER_LAYOUT.get(real) in in_section:
        return False
    return real in uses or real not in _OPTIONAL_SHORT_KEYS


@lru_cache(maxsize=2**10)
def _near_keys(written: str, base: str) -> list[tuple[int, str]]:
    """Return the real keys that are near, each with its distance, which is 0 if it is certain."""
    reals, word = REAL_KEYS.get(base, ()), written.lower()
    if written in reals:
        return []
    if same := [real for real in reals if real.lower() == word]:
        return [(0, real) for real in same]
    # Color2 and Type4 add to a real key.
    if word[-1].isdigit() and word.rstrip("0123456789") in {r.lower().rstrip("123") for r in reals}:
        return []
    return [(d, real) for real in reals if (d := _slip_distance(word, real.lower())) is not None]


def _slip_distance(word: str, real: str) -> int | None:
    if real in (f"{word}s", f"{word}es", f"{word[:-1]}ies") and len(word) > len("type"):
        return 0
    if (stem := _CHART_WORD.fullmatch(word)) and real.startswith(stem[1]):
        return 0
    # Devolutions is another word than Evolutions.
    if word[0] != real[0] and word.endswith(real):
        return None
    most = 2 if len(real) >= _LONG_KEY and word[0] == real[0] and real not in word else 1
    distance = _edit_distance(word, real) if abs(len(word) - len(real)) <= most else most + 1
    return distance if distance <= most else None


def _edit_distance(one: str, other: str) -> int:
    """Count the letters to add, drop, change, or swap with a neighbour."""
    rows = [list(range(len(other) + 1))]
    for i, letter in enumerate(one, 1):
        row = [i]
        for j, other_letter in enumerate(other, 1):
            row.append(
                min(row[-1] + 1, rows[-1][j] + 1, rows[-1][j - 1] + (letter != other_letter))
            )
            if i > 1 and j > 1 and one[i - 2 : i] == other[j - 2 : j][::-1]:
                row[j] = min(row[j], rows[-2][j - 2] + 1)
        rows.append(row)
    return rows[-1][-1]
