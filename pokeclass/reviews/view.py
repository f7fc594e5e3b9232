"""What `review` prints, on about one screen."""

from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

from rich.console import RenderableType

from pokeclass.display.output import chance
from pokeclass.display.widgets import folded, plain, table
from pokeclass.game.schema import Words
from pokeclass.messages import count
from pokeclass.problems import Problem
from pokeclass.reviews.audit import Balance
from pokeclass.reviews.review import Review

_REASONS_SHOWN = 2
_PROBLEMS_SHOWN = 5


def review_tables(review: Review) -> Iterator[RenderableType]:
    is_game = review.game in Path(review.data).parts
    has_chart = any(each.weak_to_it is not None for each in review.balance)
    title = review.game if is_game else review.data + f" ({review.game})" * has_chart
    yield plain(f"Review of {title}: {count(review.rows, 'row')}", "bold")
    yield from (folded(line, 0) for line in review.trust)
    misfits = [verdict for verdict in review.pokemon if not verdict.is_right]
    if review.top and review.pokemon:
        shown = f"{min(review.top, len(misfits))} of {len(misfits):,}"
        heading = (
            f"Misfits, least probable first ({shown})"
            if misfits
            else f"Every row reads as its {review.words.typing}."
        )
        yield from ("", plain(heading, "bold"))
    for verdict in misfits[: review.top]:
        given, read = "/".join(verdict.actual), "/".join(verdict.typing)
        yield plain(
            f"{verdict.name or verdict.place}: {given} ({chance(verdict.probability)}) reads as "
            f"{read} ({chance(verdict.typings[0].probability, digits=0)})"
        )
        yield folded(" ".join(verdict.reasons[:_REASONS_SHOWN]), 2, "dim")
    sizes = ", ".join(f"{each.type} {each.species:,}" for each in review.balance)
    balance = _balance(review.balance) if review.words == Words() else [folded(f"Rows: {sizes}", 0)]
    yield from ("", *balance, "", *_problems(review.problems, review.top))


def _balance(balance: list[Balance]) -> Iterator[RenderableType]:
    """In two halves side by side."""
    used = [each for each in balance if each.species]
    rows = [
        [
            b.type,
            *(
                "-" if n is None else f"{n:.0f}"
                for n in (b.species, b.mean_total, b.weak_to_it, b.resist_it)
            ),
        ]
        for b in used
    ]
    half, titles = -(-len(rows) // 2), ["Type", "Species", "Total", "Weak", "Resist"]
    pairs = zip_longest(rows[:half], rows[half:], fillvalue=[""] * len(titles))
    yield plain("Balance: mean total, and the rows that are weak to the type or resist it", "bold")
    yield table([*titles, "", *titles], ([*a, " ", *b] for a, b in pairs), left=(0, 6), tight=True)
    for title, names in (
        ("No species", [each.type for each in balance if not each.species]),
        ("No attack", [each.type for each in balance if each.attacks == 0]),
    ):
        if names:
            yield folded(f"{title}: {', '.join(names)}", 0)


def _problems(problems: list[Problem], top: int) -> Iterator[RenderableType]:
    shown = problems[: max(top // 2, _PROBLEMS_SHOWN)]
    yield plain(count(len(problems), "problem") if problems else "No problems.", "bold")
    for problem in shown:
        line = f":{problem.line}" if problem.line else ""
        yield plain(f"{problem.file}{line} {problem.name}: {problem.problem}")
    if len(shown) < len(problems):
        yield f"And {len(problems) - len(shown):,} more, which --json or a larger --top shows."
