"""The sampling explorer."""

from functools import cache

import numpy as np

from .. import datasets
from ..alphabets import DNA, Floats
from ..drawing.chart import BLUE, GREY, ORANGE, Chart
from ..drawing.table import number
from ..matrices import Counts, Probabilities
from .controls import buttons, slider
from .explorer import Explorer
from .layout import grid, panel

_SIZES = [1, 2, 3, 4, 5, 7, 10, 15, 20, 30, 47, 100, 200, 500]
_DRAWS = 200


def _draws(source: Probabilities, seed: int) -> dict[int, Counts]:
    """For each size, the counts of every draw side by side. A larger sample extends the smaller ones."""
    rows = Probabilities(np.tile(source.values, _DRAWS)).sample(_SIZES[-1], seed)
    return {n: Counts.from_sites(rows[:n], DNA) for n in _SIZES}


def sampling_explorer() -> Explorer:
    """Draw synthetic sites from the ABRE matrix and from random DNA, and compare their information."""
    abre = datasets.abre().probabilities()
    sources = {"Synthetic ABRE": abre, "Random DNA": Probabilities(np.full(abre.values.shape, 0.25))}
    draws = {name: _draws(source, seed) for seed, (name, source) in enumerate(sources.items())}

    @cache
    def totals(name: str, corrected: bool) -> Floats:
        """Bits in the whole motif, as sizes × draws."""
        bits = [counts.probabilities().information(small_sample=corrected) for counts in draws[name].values()]
        return np.reshape(bits, (len(_SIZES), _DRAWS, abre.width)).sum(axis=2)

    def view(n_sites: int, draw: int, corrected: bool) -> str:
        chart = Chart(
            "Measured information against the number of sites; it approaches the true value as they grow",
            (-0.1, 2.8),
            (-3, 19),
            size=(430, 250),
            x_label="sites N",
            y_label="bits in all 9 positions",
            x_ticks={np.log10(n): str(n) for n in (1, 2, 5, 10, 20, 47, 100, 200, 500)},
        )
        logos, rows = [], []
        for (name, source), colour in zip(sources.items(), (BLUE, ORANGE)):
            truth, bits = source.information().sum(), totals(name, corrected)
            now = bits[_SIZES.index(n_sites)]
            chart.line([-0.1, 2.8], truth, GREY, dashed=True)
            chart.line(np.log10(_SIZES), bits.mean(axis=1), colour)
            chart.dots(np.log10(n_sites), now[draw - 1], colour, radius=6)
            chart.text(2.8, truth, name, anchor="end", rise=10)
            counts = Counts(np.hsplit(draws[name][n_sites].values, _DRAWS)[draw - 1])
            logo = counts.logo(small_sample=corrected).svg((350, 160))
            logos.append(panel(f"{name}, N = {n_sites}", logo))
            rows.append([name, f"<b>{number(now[draw - 1])}</b>", number(now.mean()), number(truth)])
        key = grid(["bits", "this draw<br>(dot)", f"mean of {_DRAWS}<br>(line)", "true<br>(dashes)"], rows)
        return panel("", *logos, width=25.5) + panel("", chart.svg(), key, width=32)

    return Explorer(
        "Sampling",
        view,
        n_sites=slider("Sites N", _SIZES, 47),
        draw=slider("Draw", range(1, 21), 1),
        corrected=buttons("Correction", {"off": False, "on": True}, False),
    )
