"""Meet an unknown Pokémon."""

from collections.abc import Mapping

from pokeclass.answers.predicting import Stats
from pokeclass.answers.scouting import scouted
from pokeclass.api.arguments import ColumnMap, Data, make_source, public, sources
from pokeclass.api.asking import Answers
from pokeclass.battle.attacks import MyMoves
from pokeclass.battle.scout import OBSERVABLE, SHIPPED_SOURCE, Scout, shipped_scout
from pokeclass.classifier.splits import Split
from pokeclass.dex.loading import load
from pokeclass.dex.reading.cells import current_names
from pokeclass.dex.table import Dex
from pokeclass.dex.typed import typed_measure, typed_stats
from pokeclass.messages import PokeclassError, option
from pokeclass.names import Names, split_names


@public()
def scout(
    *,
    moves: Names = (),
    ability: Names = (),
    hits: Mapping[str, str | float] | Names = (),
    my_moves: Names = (),
    stats: Stats | None = None,
    color: str | None = None,
    height: float | str | None = None,
    weight: float | str | None = None,
    egg_groups: Names = (),
    file: "Data | None" = None,
    data: Data = "national",
    split: Split = None,
    columns: ColumnMap | None = None,
    encoding: str | None = None,
) -> Answers:
    """Likely typings and the best attacks, from any mix of what was seen or from a file of rows."""
    lists = {"moves": moves, "abilities": ability, "color": color, "egg_groups": egg_groups}
    measures = {"height": height, "weight": weight}
    seen: dict[str, object] = {
        **{n: items for n, v in lists.items() if (items := current_names(n, split_names(v or ())))},
        **{name: typed_measure(v, name) for name, v in measures.items() if v is not None},
        **({} if stats is None else typed_stats(stats)),
        **({"hits": hits} if hits else {}),
    }
    mine = MyMoves.named(split_names(my_moves or ()))
    if (bool(seen) and file is not None) or not (seen or mine or file is not None):
        example = f"{option('moves', 'surf')} or {option('hits', {'fire': 'super'})}"
        raise PokeclassError(f"Give either what was seen (such as {example}) or {option('file')}.")
    source, files = sources(make_source, [file], data, columns, encoding)
    rows = load(files[0], wanted=(*OBSERVABLE, "hits")) if files else Dex.typed_in(seen)
    shared = files[0].columns if files else ()
    is_shipped = source == SHIPPED_SOURCE and split is None
    return Answers.of(
        scouted(shipped_scout() if is_shipped else Scout.train(source, split, shared), rows, mine)
    )
