"""The protein family explorer."""

from collections.abc import Callable
from itertools import product

import numpy as np

from .. import datasets, smoothing
from ..alphabets import PROTEIN, Floats
from ..drawing.chart import BLUE, GREEN, GREY, ORANGE, Chart
from ..drawing.table import number
from ..matrices import Counts, Probabilities
from ..weights import position_based_weights
from .controls import buttons, menu, slider
from .explorer import Explorer
from .layout import grid, letters, panel

_METHODS: dict[str, Callable[[Counts], Probabilities]] = {
    "Laplace": smoothing.laplace,
    "Background": smoothing.background_pseudocounts,
    "Averaging": lambda counts: smoothing.average(counts, datasets.blosum62()),
    "Position-based": lambda counts: smoothing.position_based_pseudocounts(counts, datasets.blosum62()),
    "Mixture": lambda counts: smoothing.mixture_pseudocounts(counts, datasets.recode3()),
}
_COPIES = [1, 2, 3, 5, 7, 10, 15, 20, 30, 50]
_WEIGHTINGS = {"none": ORANGE, "total N": BLUE, "total 5": GREEN}


def family_explorer() -> Explorer:
    """Copy one of five protein sequences, and see what weights and pseudocounts do about it."""
    domains = [row[48:64] for row in datasets.rrm().values()]  # a stretch with no gaps
    five, held_out = domains[:5], Counts.from_sites(domains[5:], PROTEIN)

    def fit(method: str, weighting: str, copies: int) -> tuple[Floats, Probabilities, float]:
        """The sequences' weights, the smoothed matrix, and its held-out score in bits per residue."""
        sites = five[:1] * copies + five[1:]
        weights = np.ones(len(sites)) if weighting == "none" else position_based_weights(sites, PROTEIN)
        if weighting == "total 5":
            weights *= len(five) / len(sites)
        smooth = _METHODS[method](Counts.from_sites(sites, PROTEIN, weights))
        return weights, smooth, float(np.average(smooth.log_odds().values, weights=held_out.values))

    fits = {setting: fit(*setting) for setting in product(_METHODS, _WEIGHTINGS, _COPIES)}

    def view(copies: int, weighting: str, method: str) -> str:
        weights, smooth, score = fits[method, weighting, copies]
        numbers = [copies, 1, 1, 1, 1]
        rows = [
            [letters(site), n, f"{weight:.2f}", f"{n * weight / weights.sum():.0%}"]
            for site, n, weight in zip(five, numbers, weights[-len(five) :])
        ]
        table = grid(["sequence", "copies", "weight each", "share"], rows)
        chart = Chart(
            "The held-out score against the number of copies, for each kind of weights",
            (-0.05, 1.75),
            (-2, 1.1),
            size=(370, 300),
            x_label="copies of the first sequence",
            y_label="bits per residue",
            x_ticks={np.log10(n): str(n) for n in (1, 2, 5, 10, 20, 50)},
        )
        chart.line([-0.05, 1.75], 0, GREY, dashed=True)
        for k, (name, colour) in enumerate(reversed(_WEIGHTINGS.items())):
            chart.line(
                np.log10(_COPIES),
                [fits[method, name, n][2] for n in _COPIES],
                colour,
                dashed=name != weighting,
            )
            chart.line([0.05, 0.2], -1.2 - 0.25 * k, colour, dashed=name != weighting)
            chart.text(0.25, -1.2 - 0.25 * k, f"weights: {name}", rise=-5)
        chart.dots(np.log10(copies), score, _WEIGHTINGS[weighting], radius=6)
        return panel(
            f"Training sequences, counted as {weights.sum():.0f}",
            table,
            panel("The smoothed matrix", smooth.logo().svg((430, 200))),
            width=31,
        ) + panel(
            f"The other {len(domains) - 5} score {number(score)} bits per residue", chart.svg(), width=27
        )

    return Explorer(
        "Family",
        view,
        copies=slider("Copies", _COPIES, 1),
        weighting=buttons("Weights", list(_WEIGHTINGS), "none"),
        method=menu("Method", list(_METHODS), "Position-based"),
    )
