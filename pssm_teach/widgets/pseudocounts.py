"""The pseudocount explorer."""

import numpy as np

from .. import datasets
from ..alphabets import DNA, gc_background
from ..drawing.chart import BLUE, GREY, ORANGE, Chart
from ..drawing.table import number
from ..matrices import Probabilities, log_ratio
from ..smoothing import average, background_pseudocounts, laplace, posterior_mean, substitution_pseudocounts
from ..substitution import kimura
from .abre import cell_controls, score_table, sites_control
from .controls import menu, slider
from .explorer import Explorer
from .layout import panel

_STRENGTHS = [0, 0.1, 0.2, 0.5, 1, 2, 3, 4, 5, 7, 10, 15, 20, 30, 47, 70, 100, 200, 470, 1000, 4700]
_STRENGTHS += [10**4, 10**5, 10**6]
_MODELS = {"Substitution (toy)": datasets.toy_substitution(), "Substitution (Kimura)": kimura()}
_AT_RICH = gc_background(0.32)


def _smooth(raw: Probabilities, method: str, total: float) -> Probabilities:
    if method in _MODELS:
        return substitution_pseudocounts(raw, _MODELS[method], total)
    return laplace(raw, total / 4) if method == "Laplace" else background_pseudocounts(raw, total, _AT_RICH)


def _journey(
    raw: Probabilities, prior: Probabilities, cell: tuple[int, int], total: float, limit: str
) -> str:
    """One cell's score at every strength, on its way from the raw score to the prior's."""
    row, column = cell
    powers = np.linspace(-1, 6, 71)
    strengths = np.append(10**powers, total)
    p = posterior_mean(raw.counts().values[:, [column]], prior.values[:, [column]], strengths)
    *curve, now = log_ratio(p[row], prior.background[row], "half-bits")
    start, end = (m.log_odds(prior.background, "half-bits").values[cell] for m in (raw, prior))
    floor, ceiling = max(min(start, end), -24), max(start, end)
    room = 0.3 * (ceiling - floor)
    chart = Chart(
        f"The cell's score runs from {number(start)} to {number(end)} as the strength grows",
        (-1, 6),
        (floor - room - 0.2, ceiling + room + 0.2),
        size=(330, 180),
        x_label="strength B",
        x_ticks={-1: "0.1", 0: "1", 1: "10", 2: "100", 3: "10³", 4: "10⁴", 5: "10⁵", 6: "10⁶"},
    )
    above, below = 6, -16
    if start > -np.inf:
        chart.line([-1, 6], start, GREY, dashed=True)
    chart.text(6, start, f"raw {number(start)}", anchor="end", rise=below if -np.inf < start < end else above)
    chart.line([-1, 6], end, ORANGE, dashed=True)
    chart.text(-0.85, end, f"{limit} {number(end)}", rise=above if start < end else below)
    chart.line(powers, curve)
    chart.dots(np.log10(max(total, 0.1)), now, radius=6)
    return chart.svg()


def _shares(trust: float) -> str:
    """A bar split between the weight of the data and that of the prior."""
    parts = [(trust, BLUE), (1 - trust, ORANGE)]
    return "".join(
        f'<span style="display:inline-block;height:0.8em;width:{22 * share:.2f}em;background-color:{colour}"></span>'
        for share, colour in parts
    )


def pseudocount_explorer() -> Explorer:
    """Add pseudocounts to the ABRE matrix, and watch it move from the raw matrix to the averaged one."""
    abre = datasets.abre().probabilities()

    def view(method: str, total: float, n_sites: int, letter: str, position: int) -> str:
        raw = abre.with_n_sites(n_sites)
        smooth = _smooth(raw, method, total)
        prior = _smooth(raw.with_n_sites(0), method, 1)  # with no sites, only the prior is left
        averaged = average(raw, _MODELS.get(method, _MODELS["Substitution (toy)"]))
        cell = DNA.letters.index(letter), position - 1
        matrices = {"Raw": raw, "Smoothed": smooth, "Averaged": averaged}
        scores = {title: p.log_odds(smooth.background, "half-bits") for title, p in matrices.items()}
        tables = panel("", *(score_table(title, s, cell) for title, s in scores.items()), width=33)

        n, m, p = (matrix.values[cell] for matrix in (raw.counts(), prior, smooth))
        q = smooth.background[cell[0]]
        trust = n_sites / (n_sites + total)
        arithmetic = panel(
            f"The arithmetic for {letter} at position {position}",
            "p = (n + B × m) / (N + B)",
            f"&emsp;= ({round(n, 2):g} + {total} × {m:.4g}) / ({n_sites} + {total})",
            f"score = 2 log₂({p:.4g} / {q:.2f}) = <b>{number(scores['Smoothed'].values[cell])}</b>",
            f'<div style="margin-top:0.6em">data {trust:.1%}, prior {1 - trust:.1%}</div>',
            _shares(trust),
        )
        journey = _journey(raw, prior, cell, total, "averaged" if method in _MODELS else "prior")
        return tables + panel("", arithmetic, panel("That cell at every strength", journey), width=25)

    return Explorer(
        "Pseudocount",
        view,
        method=menu("Method", ["Laplace", "Background (68% A+T)", *_MODELS], "Substitution (toy)"),
        total=slider("Strength B", _STRENGTHS, 5, "{:,}"),
        n_sites=sites_control(),
        **cell_controls(),
    )
