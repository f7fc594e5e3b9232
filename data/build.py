"""Rebuild the CSV files in this folder, byte for byte, from the poke-env wheel."""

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
MOVE_TRAITS = ("bullet", "contact", "sound", "wind")
# Showdown's codes for normal, weak, resistant and immune.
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
    """Smogon's Create-A-Pokémon designs, which are in neither data set."""
    entries = [e for e in dex.entries.values() if -1000 < e["num"] < 0 and dex.learned(e, "L")]
    return [dex.row({**entry, "num": 2000 - entry["num"]}) for entry in entries]


def moves(entries: Entries) -> list[list[object]]:
    official = [move for move in entries.values() if move["num"] > 0]
    return sorted(
        [m["name"], m["type"], m["category"], m["basePower"], "|".join(move_traits(m)), strikes(m)]
        for m in official
    )


def strikes(move: Entry) -> float:
    """On average. A move of two to five strikes gives them 35, 35, 15 and 15 times in 100."""
    count = move.get("multihit", 1)
    return 3.1 if count == [2, 5] else int(count)


def move_traits(move: Entry) -> list[str]:
    traits = {trait: trait in move["flags"] for trait in MOVE_TRAITS} | {
        "varying type": "onModifyType" in move or "struggleRecoil" in move,
        "varying power": "basePowerCallback" in move or not move["basePower"],
        "set damage": bool({"damage", "damageCallback", "ohko"} & set(move)),
    }
    return [trait for trait in traits if traits[trait] and move["category"] != "Status"]


def battle_sets(names: Iterable[object]) -> list[list[str]]:
    """Showdown's random-battle sets of these Pokémon."""
    path = "data/random-battles/gen9/sets.json"
    sets = json.loads(sources.npm_file(sources.SHOWDOWN, path))
    return [
        [name, "|".join(its_set["abilities"]), "|".join(its_set["movepool"])]
        for name in map(str, names)
        for its_set in sets.get(key(name), {}).get("sets", ())
    ]


def type_chart(chart: Entries) -> list[list[str]]:
    taken = [chart[defender.lower()]["damageTaken"] for defender in TYPES.split()]
    return [[attack, *(MULTIPLIERS[codes[attack]] for codes in taken)] for attack in TYPES.split()]


def write(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([header, *rows])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fan-made", type=Path, help="write fan-made Pokémon here instead")
    arguments = parser.parse_args()
    files, folder, header = sources.poke_env(), Path(__file__).parent, HEADER.split(",")
    current = Pokedex(files, 9)
    if arguments.fan_made:
        write(arguments.fan_made, header, fan_made(current))
        return
    abilities = {name for entry in current.official() for name in entry["abilities"].values()}
    write(folder / "classic.csv", header, classic(Pokedex(files, 6)))
    write(folder / "national.csv", header, national(current))
    write(
        folder / "moves.csv",
        ["Move", "Type", "Category", "Power", "Traits", "Strikes"],
        moves(files["gen9moves"]),
    )
    sets = battle_sets(row[1] for row in national(current))
    write(folder / "battle-sets.csv", ["Name", "Abilities", "Moves"], sets)
    write(folder / "abilities.csv", ["Ability"], [[name] for name in sorted(abilities)])
    write(folder / "type-chart.csv", ["Attack", *TYPES.split()], type_chart(files["gen9typechart"]))
    for name, table in spellings.tables(current, national(current)).items():
        write(folder / name, *table)


if __name__ == "__main__":
    main()
