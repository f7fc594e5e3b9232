"""Which species evolves from which."""

from pokeclass.game.lookup import Index


def earlier_stages(index: Index) -> dict[str, str]:
    """Return the earlier stage of each species that has one in this dex.

    A table that lists only families is ordered by base stats, which rise with each stage.
    """
    dex = index.dex
    rows = set(index.by_number.values()) if dex.has("id").all() else range(len(dex))
    families, totals = dex["family"], dex["total"]
    earlier: dict[str, str] = {}
    last: dict[str, int] = {}
    for row in sorted((row for row in rows if families[row]), key=lambda row: (totals[row], row)):
        name, before = index.names[row], last.setdefault(families[row], row)
        if name == index.names[before] or name in earlier:
            continue
        # Evolutions that are as strong as each other are branches of one stage.
        branch = earlier.get(index.names[before]) if totals[row] == totals[before] else None
        earlier[name], last[families[row]] = branch or index.names[before], row
    return earlier
