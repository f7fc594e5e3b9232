"""Meet an unknown Pokémon."""

from pokeclass.answers.predictions import Stats
from pokeclass.api.arguments import ColumnMap, Data, make_source, public
from pokeclass.api.asking import Answers
from pokeclass.classifier.settings import Names, split_names
from pokeclass.dex.loading import load
from pokeclass.dex.reading.cells import distinct, typed_measure, typed_stats
from pokeclass.dex.table import Dex
from pokeclass.messages import PokeclassError, option


@public()
def scout(
    *,
    moves: Names = (),
    ability: Names = (),
    stats: Stats | None = None,
    color: str | None = None,
    height: float | str | None = None,
    weight: float | str | None = None,
    egg_groups: Names = (),
    file: "Data | None" = None,
    data: Data = "national",
    split: int | None = None,
    columns: ColumnMap | None = None,
    encoding: str | None = None,
) -> Answers:
    """Likely types and the best attacks, from any mix of what was seen or from a file of rows."""
    from pokeclass.answers.scouting import OBSERVABLE, Scout

    lists = {"moves": moves, "abilities": ability, "color": color, "egg_groups": egg_groups}
    measures = {"height": height, "weight": weight}
    seen: dict[str, object] = {
        **{name: items for name, v in lists.items() if (items := distinct(split_names(v or ())))},
        **{name: typed_measure(v, name) for name, v in measures.items() if v is not None},
        **({} if stats is None else typed_stats(stats)),
    }
    if bool(seen) == (file is not None):
        example = f"{option('moves', 'surf')} {option('ability', 'torrent')}"
        raise PokeclassError(f"Give either what was seen (such as {example}) or {option('file')}.")
    if file is None:
        trained = Scout.train(make_source(data, columns, encoding), split)
        return Answers(trained.answer(Dex.typed_in(seen)))
    source = make_source(file, columns, encoding)
    rows = load(source, wanted=OBSERVABLE)
    return Answers(Scout.train(make_source(data, None, None), split, source.columns).answer(rows))
