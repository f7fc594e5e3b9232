"""Essentials, JSON and Showdown teams end in the same table as CSV."""

import json

import pytest

from pokeclass import PokeclassError
from pokeclass.defaults import STATS
from pokeclass.table.reading import sheet
from tests.game.test_reading import load
from tests.helpers import water_normal

NUMBERED = """# A comment
#-------------------------------
[4]
Name = Flaméa
InternalName = FLAMEA
Type1 = FIRE
Type2 = FLYING
BaseStats = 1,2,3,6,4,5  # Speed is fourth
Abilities = BLAZE
HiddenAbility = SOLARPOWER
Moves = 1,SCRATCH,7,FAINTATTACK
TutorMoves = FIREBLAST,HIJUMPKICK
EggMoves = BITE
Compatibility = Monster,Water1
Pokedex = 100% hot; a = b, [they say].
Evolutions = DRIP,Level,16
[9]
Name = Drip
InternalName = DRIP
Type1 = WATER
Type2 = WATER
BaseStats = 11,12,13,16,14,15
"""
NAMED = (
    NUMBERED.replace("[4]", "[FLAMEA]")
    .replace("[9]", "[DRIP]")
    .replace("InternalName", "#")
    .replace("Type1 = FIRE\nType2 = FLYING", "Types = FIRE,FLYING")
    .replace("Type1 = WATER\nType2 = WATER", "Types = WATER")
    .replace("HiddenAbility", "HiddenAbilities")
    .replace("Compatibility", "EggGroups")
)
SAVED = {
    "plain": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "indented": lambda text: ("\n " + text.replace("\n", " \n\n\t")).encode(),
    "tight": lambda text: text.replace(" = ", "=").replace(": ", ":").encode(),
    "upper case": lambda text: text.upper().encode(),
}


def columns(dex, *names):
    return [dex[name].tolist() for name in names]


def assert_flamea_and_drip(dex):
    assert [name.title() for name in dex["name"]] == ["Flaméa", "Drip"]
    assert columns(dex, "type1", "type2") == [["Fire", "Water"], ["Flying", ""]]
    assert columns(dex, *STATS) == [[n, 10 + n] for n in range(1, 7)]
    assert dex["abilities"].tolist() == [("Blaze", "Solar Power"), ()]


@pytest.mark.parametrize("way", SAVED)
@pytest.mark.parametrize(("text", "numbers"), [(NUMBERED, [4, 9]), (NAMED, [1, 2])], ids=range(2))
def test_essentials(write, text, numbers, way):
    path = write(SAVED[way](text), "pokemon.txt")
    dex, notes = load(path, *STATS, "abilities", "moves", "taught_moves", "egg_groups")
    assert_flamea_and_drip(dex)
    assert (dex.numbers(), notes) == (numbers, [])
    assert dex["moves"][0] == ("Scratch", "Feint Attack")
    assert dex["taught_moves"][0] == ("Fire Blast", "High Jump Kick")
    assert [group.title() for group in dex["egg_groups"][0]] == ["Monster", "Water1"]
    assert dex["family"][0] == dex["family"][1] != ""


def test_essentials_without_egg_groups_or_tutors_can_be_scored(cli, write):
    lines = [line for line in NAMED.splitlines() if not line.startswith(("Egg", "Tutor"))]
    write("\n".join(lines), "pokemon.txt")
    report = cli("evaluate --data pokemon.txt --split none --json").json
    assert report["test"]["rows"] == 2
    assert "taught_moves" in " ".join(report["notes"])


FIRST, SECOND = ([n + tens for n in range(1, 7)] for tens in (0, 10))
ROWS = [
    (4, "Flaméa", ["Fire", "Flying"], FIRST, ["Blaze", "Solar Power"]),
    (9, "Drip", ["Water"], SECOND, []),
]
SHORT = ["hp", "atk", "def", "spa", "spd", "spe"]
LONG = ["hp", "attack", "defense", "special-attack", "special-defense", "speed"]


def showdown(number, name, types, stats, abilities):
    return {
        "num": number,
        "name": name,
        "types": types,
        "evs": dict.fromkeys(SHORT, 0),
        "baseStats": dict(zip(SHORT, stats, strict=True)),
        "abilities": dict(zip("0H", abilities, strict=False)),
    }


def pokeapi(number, name, types, stats, abilities):
    return {
        "id": number,
        "name": name,
        "types": [{"slot": n, "type": {"name": t}} for n, t in enumerate(types, 1)][::-1],
        "stats": [{"base_stat": v, "stat": {"name": s}} for s, v in zip(LONG, stats, strict=True)],
        "abilities": [{"ability": {"name": a.replace(" ", "-")}, "slot": 1} for a in abilities],
    }


def in_languages(number, name, types, stats, abilities):
    return {
        "id": f"{number:03}",
        "name": {"french": "Autre", "english": name},
        "type": types,
        "base": dict(zip(LONG, stats, strict=True)),
        "profile": {"ability": [[ability, "false"] for ability in abilities]},
    }


def unnamed(*row):
    return {key: value for key, value in showdown(*row).items() if key != "name"}


SHAPES = {
    "object of objects": {f"p{row[0]}": showdown(*row) for row in ROWS},
    "keys are the names": {row[1]: unnamed(*row) for row in ROWS},
    "list": [in_languages(*row) for row in ROWS],
    "wrapped list": {"count": 2, "results": [pokeapi(*row) for row in ROWS]},
    "wrapped object": {"pokedex": {f"p{row[0]}": showdown(*row) for row in ROWS}},
    "by column": {
        key: {str(n): showdown(*row)[key] for n, row in enumerate(ROWS)}
        for key in showdown(*ROWS[0])
    },
}


@pytest.mark.parametrize(
    ("shape", "way"), [*((s, "plain") for s in SHAPES), *(("list", way) for way in SAVED)]
)
def test_json(write, shape, way):
    text = json.dumps(SHAPES[shape], indent=1, ensure_ascii=False)
    dex, notes = load(write(SAVED[way](text), "dex.json"), "id", *STATS, "abilities")
    assert_flamea_and_drip(dex)
    assert (dex.numbers(), notes) == ([4, 9], [])


def test_json_of_one_pokemon(write):
    dex, _ = load(write(json.dumps(pokeapi(*ROWS[0]))), *STATS)
    assert columns(dex, "name", "type1", "speed") == [["Flaméa"], ["Fire"], [6]]


def test_json_trains_as_csv_does(cli, write):
    path = write(water_normal().to_json(orient="records"), "dex.json")
    assert cli("train --json --data", path).json["test"]["correct"] == 54


TEAM = """=== [gen9ou] Rain, again ===

Zapdos: jr (Pelipper) (F) @ Damp Rock
Ability: Drizzle
Shiny: Yes
Tera Type: Ground
EVs: 248 HP / 252 Def / 8 SpD
Bold Nature
IVs: 0 Atk
- Surf
- Hidden Power [Fire]

Type: Null
- Return / Faint Attack

=== Another ===

Arceus-Fire (M) @ Flame Plate
Ability: Multitype
"""


@pytest.mark.parametrize("way", SAVED)
def test_team(write, way):
    dex, notes = load(write(SAVED[way](TEAM), "team.txt"), "type1", "abilities", "moves")
    assert [name.title() for name in dex["name"]][::2] == ["Pelipper", "Arceus-Fire"]
    assert columns(dex, "id", "type1", "type2", "abilities", "moves") == [
        [279, 772, 493],
        ["Water", "Normal", "Fire"],
        ["Flying", "", ""],
        [("Drizzle",), (), ("Multitype",)],
        [("Surf", "Hidden Power Fire"), ("Return", "Feint Attack"), ()],
    ]
    assert notes == []


def test_team_with_an_unknown_species(cli, write):
    result = cli("scout --json --file", write("Fakemon @ Leftovers\n- Surf\n", "team.txt"))
    assert (result.json[0]["name"], result.json[0]["predicted"]) == ("Fakemon", "Water")
    assert 'no types: "Fakemon"' in result.err


FAULTS = {
    "five stats": (NUMBERED.replace("11,12,", "11,"), "line 22: BaseStats has 5 values"),
    "bad stat": (NUMBERED.replace("11,12", "x,12"), 'line 17, column "HP": "x"'),
    "stray line": (NUMBERED.replace("Name = Drip", "Drip"), "line 18: this is neither"),
    "forms file": (NAMED.replace("[DRIP]", "[DRIP,1]"), "is a form"),
    "cut short": ('[{"hp": 1},\n{"hp":', "line 2: not valid JSON"),
    "bad value": ('[{"hp": 1}, {"hp": "x"}]', 'entry 2, column "hp"'),
    "not a number": ('[{"hp": true}]', '"True" is not a number'),
    "repeated key": ('{"a": {"hp": 1}, "a": {"hp": 2}}', '"a" twice'),
    "list of lists": ("[[1, 2]]", "not a list of objects"),
    "no entries": ("[]", "holds no rows"),
    "deep": ('[{"a":' * 30 + "1" + "}]" * 30, "limit of 20 levels"),
    "deeper than Python": ("[" * 100_000, "limit of 20 levels"),
    "move first": ("- Surf\nMew", "line 1: no species"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_fault_is_named(write, fault):
    content, message = FAULTS[fault]
    with pytest.raises(PokeclassError, match=message):
        load(write(content), "hp")


@pytest.mark.parametrize("text", [NAMED, TEAM, json.dumps(SHAPES["list"])], ids=range(3))
def test_cell_limit_holds(write, monkeypatch, text):
    monkeypatch.setattr(sheet, "MOST_CELLS", 10)
    with pytest.raises(PokeclassError, match="limit of 10 cells"):
        load(write(text), "name")


def test_every_branch_of_an_evolution_joins_the_family(write):
    text = "[EGG]\nTypes = BUG\nEvolutions = ONE,Level,5,TWO,Item,STONE,THREE,Trade,\n"
    text += "".join(f"[{name}]\nTypes = BUG\n" for name in ("ONE", "TWO", "THREE", "OTHER"))
    *relatives, other = load(write(text, "pokemon.txt"), "type1")[0]["family"]
    assert len(set(relatives)) == 1
    assert other not in relatives
