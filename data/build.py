"""Rebuild the CSV files in this folder, byte for byte, from the packages in sources.py."""

import argparse
import csv
import json
from collections.abc import Iterable, Sequence
from pathlib import Path

import sources
import spellings
from pokedex import Entries, Entry, Pokedex, key, stats

HEADER = (
    "#,Name,Type 1,Type 2,Total,HP,Attack,Defense,Sp. Atk,Sp. Def,Speed,"
    "Generation,Legendary,Family,Height,Weight,Color,Egg Groups,Abilities,Moves,Taught Moves"
)
TYPES = (
    "Normal Fire Water Electric Grass Ice Fighting Poison Ground "
    "Flying Psychic Bug Rock Ghost Dragon Dark Steel Fairy"
)
FLAGS = ("bullet", "contact", "heal", "powder", "reflectable", "sound", "wind")
AILMENTS = {"par": "paralyses", "brn": "burns", "psn": "poisons", "tox": "poisons", "slp": "sleeps"}
# Showdown's codes 0 to 3 stand for normal, weak, resistant and immune.
MULTIPLIERS = ("1", "2", "0.5", "0")

# The Generation VI file also holds later forms, so the lecture's are named.
CLASSIC_MEGAS = """
    abomasnow absol aerodactyl aggron alakazam altaria ampharos audino banette beedrill blastoise
    blaziken camerupt diancie gallade garchomp gardevoir gengar glalie gyarados heracross houndoom
    kangaskhan latias latios lopunny lucario manectric mawile medicham metagross pidgeot pinsir
    rayquaza sableye salamence sceptile scizor sharpedo slowbro steelix swampert tyranitar venusaur
"""
CLASSIC_OTHER_FORMS = """
    charizardmegax charizardmegay mewtwomegax mewtwomegay kyogreprimal groudonprimal deoxysattack
    deoxysdefense deoxysspeed wormadamsandy wormadamtrash rotomheat rotomwash rotomfrost rotomfan
    rotommow giratinaorigin shayminsky darmanitanzen tornadustherian thundurustherian
    landorustherian kyuremblack kyuremwhite keldeoresolute meloettapirouette meowsticf
    aegislashblade pumpkaboosmall pumpkaboolarge pumpkaboosuper gourgeistsmall gourgeistlarge
    gourgeistsuper hoopaunbound
"""


def classic(dex: Pokedex) -> list[list[object]]:
    forms = {f"{name}mega" for name in CLASSIC_MEGAS.split()} | set(CLASSIC_OTHER_FORMS.split())
    return [dex.row(e) for e in dex.official() if "forme" not in e or key(e["name"]) in forms]


def national(dex: Pokedex) -> list[list[object]]:
    def is_kept(entry: Entry) -> bool:
        base = dex.base(entry)
        differs = (stats(entry), entry["types"]) != (stats(base), base["types"])
        return entry is base or (differs and base["name"] not in ("Arceus", "Silvally"))

    # Totem, Gigantamax and such forms may only repeat an earlier form.
    distinct: dict[tuple[object, ...], Entry] = {}
    for entry in filter(is_kept, dex.official()):
        distinct.setdefault((entry["num"], *entry["types"], *stats(entry)), entry)
    return [dex.row(entry) for entry in distinct.values()]


def fan_made(dex: Pokedex) -> list[list[object]]:
    """Return Smogon's Create-A-Pokémon designs, which are in neither data set."""
    entries = [e for e in dex.entries.values() if -1000 < e["num"] < 0 and dex.learned(e, "L")]
    return [dex.row({**entry, "num": 2000 - entry["num"]}) for entry in entries]


def moves(dex: Pokedex) -> list[list[object]]:
    return sorted(
        [m["name"], m["type"], m["category"], power(m), "|".join(move_traits(m)), strikes(m, dex)]
        for m in dex.moves.values()
        if m["num"] > 0
    )


def power(move: Entry) -> int:
    """The first games list 1 where the later ones list none."""
    return 0 if move["basePower"] == 1 else int(move["basePower"])


def strikes(move: Entry, dex: Pokedex) -> float:
    """Return the mean. From Generation V, two to five strikes come 35, 35, 15 and 15% of times."""
    count = move.get("multihit", 1)
    if count == [2, 5]:
        return 3.1 if dex.generation > 4 else 3
    return sum(count) / 2 if isinstance(count, list) else int(count)


def move_traits(move: Entry) -> list[str]:
    is_attack = move["category"] != "Status"
    is_set = is_attack and bool({"damage", "damageCallback", "ohko"} & set(move))
    traits = {flag: bool(move["flags"].get(flag)) for flag in FLAGS} | {
        "varying type": "onModifyType" in move,
        "fixed type": is_attack and ("isZ" in move or move["name"].startswith("Hidden Power ")),
        "varying power": is_attack and ("basePowerCallback" in move or not power(move)),
        "set damage": is_set,
        "one-hit KO": "ohko" in move,
        "priority": move["priority"] > 0,
        "piercing": bool(move.get("ignoreAbility")),
        "hits Defense": move.get("overrideDefensiveStat") == "def",
        "ignores immunity": is_set and move.get("ignoreImmunity") is True,
        "heeds immunity": not is_attack and move.get("ignoreImmunity") is False,
        AILMENTS.get(move.get("status") or "slp" * (move["name"] == "Yawn"), ""): not is_attack,
    }
    return [trait for trait in traits if trait and traits[trait]]


def items(names: list[str], dex: Pokedex) -> list[list[str]]:
    """Return a row for each item, or for each form that it gives its holder."""
    forms: dict[str, list[list[str]]] = {}
    for entry in dex.official():
        holders = (
            entry.get("battleOnly") or entry.get("changesFrom") or entry.get("baseSpecies", "")
        )
        needed = entry.get("requiredItems") or [entry.get("requiredItem")]
        for item in () if "requiredTeraType" in entry and "battleOnly" in entry else needed:
            for holder in holders if isinstance(holders, list) else [holders]:
                forms.setdefault(item, []).append([holder, entry["name"]])
    return [[name, *form] for name in sorted(names) for form in forms.get(name, [["", ""]])]


def battle_sets(names: Iterable[object]) -> list[list[str]]:
    """Return Showdown's random-battle sets of these Pokémon."""
    path = "data/random-battles/gen9/sets.json"
    sets = json.loads(sources.npm_file(sources.SHOWDOWN, path))
    return [
        [name, "|".join(its_set["abilities"]), "|".join(its_set["movepool"])]
        for name in map(str, names)
        for its_set in sets.get(key(name), {}).get("sets", ())
    ]


def evolutions(dexes: Sequence[Pokedex]) -> list[list[str]]:
    """Each row of `national` is paired with the row that it evolves from, in a span of games."""
    generations: dict[tuple[str, str], list[int]] = {}
    for dex in dexes:
        rows = {row[1]: str(row[1]) for row in national(dex)}
        names = {name: rows.get(dex.row(e)[1]) for name, e in dex.entries.items()}
        for entry in dex.official():
            earlier = dex.entries.get(key(entry.get("prevo") or dex.base(entry).get("prevo", "")))
            # A form that has no row, such as Rockruff-Dusk, is stood in for by its species.
            before = earlier and (
                names[key(earlier["name"])] or names[key(dex.base(earlier)["name"])]
            )
            if before and (name := names[key(entry["name"])]):
                generations.setdefault((name, before), []).append(dex.generation)
    return [
        [*pair, f"{min(its)}-{max(its) if max(its) < len(dexes) else ''}"]
        for pair, its in generations.items()
    ]


def type_chart(chart: Entries) -> list[list[str]]:
    """Return the chart's rows, header first."""
    types = [name for name in TYPES.split() if name.lower() in chart]
    taken = [chart[defender.lower()]["damageTaken"] for defender in types]
    rows = ([attack, *(MULTIPLIERS[codes[attack]] for codes in taken)] for attack in types)
    return [["Attack", *types], *rows]


def write(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([header, *rows])


def write_rules(folder: Path, dex: Pokedex, chart: Entries, item_names: list[str]) -> None:
    """Write the files that every generation has."""
    abilities = {name for entry in dex.official() for name in entry["abilities"].values()}
    folder.mkdir(exist_ok=True)
    write(folder / "national.csv", HEADER.split(","), national(dex))
    titles = ["Move", "Type", "Category", "Power", "Traits", "Strikes"]
    write(folder / "moves.csv", titles, moves(dex))
    write(folder / "abilities.csv", ["Ability"], [[name] for name in sorted(abilities)])
    write(folder / "items.csv", ["Item", "Holder", "Form"], items(item_names, dex))
    header, *rows = type_chart(chart)
    write(folder / "type-chart.csv", header, rows)
    write(folder / "forms.csv", *spellings.forms(dex, national(dex)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fan-made", type=Path, help="write fan-made Pokémon here instead")
    arguments = parser.parse_args()
    files, folder, header = sources.poke_env(), Path(__file__).parent, HEADER.split(",")
    sixth, current = (
        Pokedex(files[f"gen{n}pokedex"], files["learnset"], files["gen9moves"], n) for n in (6, 9)
    )
    if arguments.fan_made:
        write(arguments.fan_made, header, fan_made(current))
        return
    # Showdown's own code applies each generation's changes.
    *older, latest = sources.run_with(sources.SHOWDOWN, folder / "export.js")
    dexes = [Pokedex(g["pokedex"], g["learnset"], g["moves"], n) for n, g in enumerate(older, 1)]
    for dex, game in zip(dexes, older, strict=True):
        write_rules(folder / f"gen{dex.generation}", dex, game["typechart"], game["items"])
    write(folder / "evolutions.csv", ["Name", "From", "Generations"], evolutions([*dexes, current]))
    write_rules(folder, current, files["gen9typechart"], latest["items"])
    write(folder / "classic.csv", header, classic(sixth))
    sets = battle_sets(row[1] for row in national(current))
    write(folder / "battle-sets.csv", ["Name", "Abilities", "Moves"], sets)
    for name, table in spellings.tables(current, national(current)).items():
        write(folder / name, *table)


if __name__ == "__main__":
    main()
