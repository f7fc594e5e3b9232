"""What `explain --type` prints: a chosen Gaussian beside the best."""

from collections.abc import Iterator
from itertools import combinations_with_replacement
from typing import Any

from rich.console import RenderableType

from pokeclass.answers.likelihood import Likelihood
from pokeclass.views.output import Row, View
from pokeclass.views.text import exponential, figure
from pokeclass.views.widgets import plain, table


def likelihood_view(found: Likelihood) -> View:
    return View(lambda: _table(found), lambda: _json(found), lambda: _rows(found), found.notes)


def _json(found: Likelihood) -> dict[str, Any]:
    return {"type": found.type, "rows": found.rows, "columns": found.columns} | {
        role: {
            "mean": candidate.mean.tolist(),
            "covariance": candidate.covariance.tolist(),
            "log_likelihood": candidate.log_likelihood,
        }
        for role, candidate in (("chosen", found.chosen), ("best", found.best))
    }


def _terms(found: Likelihood) -> Iterator[tuple[str, str, str, float, float]]:
    names, chosen, best = found.columns, found.chosen, found.best
    for j, name in enumerate(names):
        yield "mean", name, "", float(chosen.mean[j]), float(best.mean[j])
    for j, k in combinations_with_replacement(range(len(names)), 2):
        values = float(chosen.covariance[j, k]), float(best.covariance[j, k])
        yield "covariance", names[j], names[k], *values
    yield "log_likelihood", "", "", chosen.log_likelihood, best.log_likelihood


def _rows(found: Likelihood) -> list[Row]:
    titles = "type", "parameter", "feature", "other_feature", "chosen", "best"
    return [dict(zip(titles, (found.type, *term), strict=True)) for term in _terms(found)]


def _table(found: Likelihood) -> Iterator[RenderableType]:
    *terms, (_, _, _, chosen, best) = _terms(found)
    rows = [
        [f"{kind.title()} {first}" + f", {second}" * bool(second), figure(own), figure(other)]
        for kind, first, second, own, other in terms
    ]
    rows.append(["Log-likelihood", f"{chosen:,.7g}", f"{best:,.7g}"])
    rows.append(["Likelihood", exponential(chosen), exponential(best)])
    yield plain(f"Two Gaussians for the {found.rows:,} {found.type} training rows", "bold")
    yield from ("", table(["", "Chosen", "Best"], rows))
