"""These are one small fan game, in either of Essentials' layouts, and larger ones made by rule."""

import random
from pathlib import Path

import numpy as np

from pokeclass.game.bundled import dex_of
from pokeclass.game.lookup import look_up
from pokeclass.game.sources.essentials.pbs import STAT_ORDER
from pokeclass.game.sources.official import official
from pokeclass.game.spellings import REGION_ADJECTIVES
from pokeclass.names import key

# ID, name, weaknesses, resistances, immunities
TYPES = [
    ("NORMAL", "Plain", "FIGHTING", "", "GHOST"),
    ("FIGHTING", "Brawl", "SOUND", "", ""),
    ("GHOST", "Ghost", "GHOST,QMARKS", "", "NORMAL,FIGHTING"),
    ("GROUND", "Earth", "", "SOUND", ""),
    ("SOUND", "Sound", "GROUND", "SOUND", ""),
    ("VOID", "Void", "", "", ""),
    ("QMARKS", "???", "", "", ""),
]
# ID, name, power, type, category
MOVES = [
    ("TACKLE", "Bump", 40, "NORMAL", "Physical"),
    ("GROWL", "Growl", 0, "NORMAL", "Status"),
    ("JAB", "Jab", 40, "FIGHTING", "Physical"),
    ("LOWKICK", "Low Kick", 1, "FIGHTING", "Physical"),
    ("SPOOK", "Spook", 50, "GHOST", "Special"),
    ("QUAKE", "Quake, Big", 90, "GROUND", "Physical"),
    ("CHIME", "Chime", 60, "SOUND", "Special"),
    ("HYPERVOICE", "Hyper Voice", 90, "QMARKS", "Special"),
]
ABILITIES = [("LEVITATE", "Hover"), ("SOUNDPROOF", "Earplugs"), ("CALM", "Calm")]
# ID, name, types, ability, moves, taught moves, what it evolves into
SPECIES = [
    ("BELL", "Bellet", "SOUND", "CALM", "TACKLE,CHIME", "HYPERVOICE", "GONG"),
    ("GONG", "Gongor", "SOUND,GHOST", "LEVITATE", "TACKLE,CHIME,SPOOK", "HYPERVOICE,QUAKE", ""),
    ("MOLE", "Molo", "GROUND", "SOUNDPROOF", "GROWL,QUAKE", "", ""),
    ("FIST", "Fisty", "FIGHTING", "CALM", "TACKLE,JAB,LOWKICK", "QUAKE", ""),
    ("WISP", "Wisp", "GHOST", "CALM", "GROWL,SPOOK", "", ""),
    ("PUP", "Pup", "NORMAL", "CALM", "TACKLE,GROWL", "", ""),
]


def section(title, **fields):
    return f"#----\n[{title}]\n" + "".join(f"{k} = {v}\n" for k, v in fields.items() if v != "")


def _types(rows, is_old):
    return "".join(
        section(
            number if is_old else its_id,
            Name=name,
            InternalName=its_id * is_old,
            IsPseudoType="true" * (its_id == "QMARKS"),
            **dict(zip(("Weaknesses", "Resistances", "Immunities"), chart, strict=True)),
        )
        for number, (its_id, name, *chart) in enumerate(rows)
    )


def _species(rows, is_old):
    text = ""
    for number, (its_id, name, types, ability, moves, taught, later) in enumerate(rows, 1):
        first, _, second = types.partition(",")
        older = {"InternalName": its_id, "Type1": first, "Type2": second}
        text += section(
            number if is_old else its_id,
            Name=name,
            **older if is_old else {"Types": types, "TutorMoves": taught},
            BaseStats=",".join(str(40 + number * n % 50) for n in range(1, 7)),
            Abilities=ability,
            Moves=",".join(f"{level},{move}" for level, move in enumerate(moves.split(","), 1)),
            Evolutions=later and f"{later},Level,16",
            Mood="a key of its own",
        )
    return text


def files(is_old=False, types=TYPES, moves=MOVES, species=SPECIES):
    """Return the text of each file by its name, without .txt."""
    found = {"types": _types(types, is_old), "pokemon": _species(species, is_old)}
    if not is_old:
        return found | {
            "moves": "".join(
                section(i, Name=name, Type=t, Category=c * (c != "Status"), Power=power or "")
                for i, name, power, t, c in moves
            ),
            "abilities": "".join(section(its_id, Name=name) for its_id, name in ABILITIES),
            "pokemon_forms": section("MOLE,1", FormName="Deep", Types="GROUND,GHOST"),
        }
    learners = {m[0]: [s[0] for s in species if m[0] in s[5].split(",")] for m in moves}
    return found | {
        "moves": "".join(
            f'{n},{i},"{name}",000,{power},{t},{c},100,35,0,NearOther,0,,"A \\"move\\", #1."\n'
            for n, (i, name, power, t, c) in enumerate(moves, 1)
        ),
        "abilities": "".join(
            f'{n},{i},{name},"So, so."\n' for n, (i, name) in enumerate(ABILITIES, 1)
        ),
        "tm": "".join(f"[{move}]\n{','.join(ids)}\n" for move, ids in learners.items() if ids),
        "pokemonforms": section("MOLE-1", FormName="Deep", Type2="GHOST"),
    }


def made_up(type_count, size, seed=0):
    """Each species learns attacks of its own types, and two of any. The last type has none."""
    generator, ids = random.Random(seed), [f"T{n}" for n in range(type_count)]
    types = [(t, f"Kind {t}", ids[n - 1], ids[n - 2], "") for n, t in enumerate(ids)]
    moves = [
        (f"{t}M{n}", f"Move {t}-{n}", 40 + 10 * n, t, "Special") for t in ids for n in range(5)
    ]
    species = []
    for number in range(size):
        typing = generator.sample(ids[:-1], generator.choice([1, 2]))
        own = [f"{t}M{n}" for t in typing for n in generator.sample(range(5), 3)]
        known = ",".join(own + [move[0] for move in generator.sample(moves, 2)])
        species.append((f"S{number}X", f"Beast {number}", ",".join(typing), "CALM", known, "", ""))
    return files(False, types, moves, species) | {"pokemon_forms": None}


def _id(name):
    return {"Nidoran♀": "NIDORANfE", "Nidoran♂": "NIDORANmA"}.get(name, key(name).upper())


def _ids(names):
    return ",".join(map(_id, names))


def _kit_form_name(name, species):
    """Essentials writes Mega Charizard X, Wash Rotom, Alolan and Origin Forme."""
    first, *rest = name.removeprefix(f"{species}-").split("-")
    if first in ("Mega", "Primal") or species == "Rotom":
        return " ".join([first, species, *rest])
    return " ".join([REGION_ADJECTIVES.get(first, first), *rest, "Forme"])


def _official_rules(game, shown):
    def attackers(defender, times):
        return _ids(a for a in game.types if game.chart[a][defender] == times)

    types = [(_id(t), shown(t), *(attackers(t, x) for x in (2, 0.5, 0))) for t in game.types]
    moves = [
        (_id(m.name), shown(m.name), m.power or int(m.is_attack), _id(m.type), m.category)
        for m in game.moves.values()
        if m.type in game.types
    ]
    moves += [
        (_id(m.name), m.name, 0, "QMARKS", "Status")
        for m in game.moves.values()
        if m.type not in game.types
    ]
    abilities = "".join(section(_id(name), Name=shown(name)) for name in game.abilities)
    return files(False, [*types, TYPES[-1]], moves, []) | {"abilities": abilities}


def stock(generation=9, size=1025, shown=str):
    """Write an official game as the kit does. `shown` turns each name into the one to show."""
    game, texts = official(generation), {"pokemon": "", "pokemon_forms": ""}
    dex, numbers = dex_of(game), {}
    names = [*dex["name"], *(form.name for form in game.forms if "Gmax" not in form.name)]
    rows, later = look_up(dex, names), {}
    typings, species = rows.typings(), dict(zip(dex["id"][::-1], dex["name"][::-1], strict=True))
    for number, name in species.items():
        if number <= size and (earlier := game.earlier_stages.get(name)):
            later.setdefault(earlier, []).append(f"{_id(name)},Level,16")
    for row in np.flatnonzero(rows["id"] <= size):
        name, forms = names[row], numbers.setdefault(rows["id"][row], [])
        forms.append(name)
        form_name = forms[1:] and shown(_kit_form_name(name, forms[0]))
        texts["pokemon_forms" if form_name else "pokemon"] += section(
            f"{_id(forms[0])},{len(forms) - 1}" if form_name else _id(name),
            **{"FormName": form_name} if form_name else {"Name": shown(name)},
            Types=_ids(typings[row]),
            BaseStats=",".join(f"{rows[stat][row]:g}" for stat in STAT_ORDER),
            Abilities=_ids(filter(None, rows["abilities"][row])),
            Moves=",".join(f"1,{_id(move)}" for move in rows["moves"][row]),
            TutorMoves=_ids(rows["taught_moves"][row]),
            Evolutions=",".join(later.get(name, ())),
        )
    return _official_rules(game, shown) | texts


def like_national(size):
    """Return the first official species, with their own moves and without forms."""
    return stock(size=size) | {"pokemon_forms": None}


def written(texts, folder="Tiny", encoding="utf-8-sig"):
    pbs = Path(folder) / "PBS"
    pbs.mkdir(parents=True, exist_ok=True)
    for name, text in texts.items():
        if text is not None:
            (pbs / f"{name}.txt").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    return folder


def changed(name, old, new, is_old=False):
    """Write the small game with one change in one of its files."""
    texts = files(is_old)
    assert old in texts[name]
    return written(texts | {name: texts[name].replace(old, new, 1)})


def line_of(name, text):
    lines = Path(f"Tiny/PBS/{name}.txt").read_text("utf-8-sig").splitlines()
    return next(number for number, line in enumerate(lines, 1) if text in line)
