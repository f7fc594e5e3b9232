"""This is what `review` prints, on about one screen."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from rich.console import RenderableType

from pokeclass.display.output import chance
from pokeclass.display.widgets import folded, plain, table
from pokeclass.messages import count
from pokeclass.problems import Problem
from pokeclass.reviews.result import Balance, Review, Verdict
from pokeclass.table.source import Words

_REASONS_SHOWN = 2
_PROBLEMS_SHOWN = 5


def review_tables(review: Review) -> Iterator[RenderableType]:
    is_game = review.game in Path(review.data).parts
    has_chart = any(each.weak_to_it is not None for each in review.balance)
    title = review.game if is_game else review.data + f" ({review.game})" * has_chart
    yield plain(f"Review of {title}: {count(review.rows, 'row')}", "bold")
    yield from (folded(line, 0) for line in review.summary)
    if review.is_by_name:
        for verdict in review.pokemon:
            yield from ("", *_verdict(verdict))
        yield from ("", *_problems(review.problems, review.top))
        return
    if review.top and review.pokemon:
        yield from ("", *_misfits(review))
    sizes = ", ".join(f"{each.type} {each.species:,}" for each in review.balance)
    balance = [folded(f"Rows: {sizes}", 0)] if review.words == Words() else _balance(review.balance)
    yield from ("", *balance, "", *_problems(review.problems, review.top))


def _misfits(review: Review) -> Iterator[RenderableType]:
    misfits = review.misfits
    among, of_yours = (" among your rows", " of yours") if review.lists_only_own else ("", "")
    shown = f"{min(review.top, len(misfits))} of {len(misfits):,}"
    heading = f"Misfits{among}, least probable first ({shown})"
    all_fit = f"Every row{of_yours} reads as its {review.words.typing}."
    yield plain(heading if misfits else all_fit, "bold")
    for verdict, *look_alikes in misfits[: review.top]:
        more = f" and {count(len(look_alikes), 'more form')}" if look_alikes else ""
        yield plain(f"{_title(verdict)}{more}: {_reading(verdict)}")
        yield folded(" ".join(verdict.reasons[:_REASONS_SHOWN]), 2, "dim")
    if others := len(replace(review, all=True).misfits) - len(misfits):
        yield f"--all adds {count(others, 'official misfit')}."


def _verdict(verdict: Verdict) -> Iterator[RenderableType]:
    fits = "fits" if verdict.is_right else "does not fit"
    yield plain(f"{_title(verdict)} {fits}: {_reading(verdict)}", "bold")
    runner_up = "/".join(verdict.typings[:2][-1].types)
    why = f"Why not {runner_up}: " if verdict.is_right and verdict.typings[1:] else ""
    yield folded(why + " ".join(verdict.reasons), 2)
    if rank := verdict.total_rank:
        yield folded(
            f"Its total of {rank.total:g} is at percentile {rank.percentile:.0f} "
            f"among the game's {rank.among}.",
            2,
        )


def _reading(verdict: Verdict) -> str:
    given = f"{'/'.join(verdict.actual)} ({chance(verdict.probability)})"
    if verdict.is_right:
        return f"{given} is the likeliest"
    best = chance(verdict.typings[0].probability, digits=0)
    return f"{given} reads as {'/'.join(verdict.typing)} ({best})"


def _title(verdict: Verdict) -> str:
    return verdict.name or verdict.place + ("" if verdict.id is None else f" (ID {verdict.id})")


def _balance(balance: list[Balance]) -> Iterator[RenderableType]:
    """The table stands in two halves, side by side."""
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
    yield plain(
        "Balance: each type's mean total, and how many rows are weak to it or resist it", "bold"
    )
    yield table([*titles, "", *titles], ([*a, " ", *b] for a, b in pairs), left=(0, 6), tight=True)
    for title, names in (
        ("No species", [each.type for each in balance if not each.species]),
        ("No attack", [each.type for each in balance if each.attacks == 0]),
    ):
        if names:
            yield folded(f"{title}: {', '.join(names)}", 0)


def _problems(problems: list[Problem], top: int) -> Iterator[RenderableType]:
    """If not all fit, equal problems share a line, so that one slip cannot hide the others."""
    most = max(top // 2, _PROBLEMS_SHOWN)
    alike: dict[object, list[Problem]] = {}
    for problem in problems:
        alike.setdefault(problem.problem if len(problems) > most else problem, []).append(problem)
    shown = list(alike.values())[:most]
    yield plain(count(len(problems), "problem") if problems else "No problems.", "bold")
    for first, *others in shown:
        line = f":{first.line}" if first.line else ""
        name = first.name + (f" and {len(others):,} more" if others else "")
        yield plain(f"{first.file}{line} {name}: {first.problem}")
    if left := len(problems) - sum(map(len, shown)):
        yield f"And {left:,} more, which --json or a larger --top shows."
