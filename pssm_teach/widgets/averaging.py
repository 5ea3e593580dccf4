"""The averaging explorer."""

from .. import datasets
from ..alphabets import DNA
from ..drawing.table import number
from ..smoothing import average
from ..substitution import Substitution, kimura
from .abre import cell_controls, score_table, sites_control
from .controls import buttons, slider
from .explorer import Explorer
from .layout import grid, panel


def averaging_explorer() -> Explorer:
    """Average the ABRE matrix with a substitution model, and see the arithmetic behind any cell."""
    raw = datasets.abre().probabilities()
    models = {"Toy": datasets.toy_substitution(), "Kimura": kimura()}

    def view(model: Substitution, time: float, n_sites: int, letter: str, position: int) -> str:
        model = model.evolved(time)
        counts = raw.with_n_sites(n_sites).counts()
        averaged = average(counts, model)
        before, after = raw.log_odds(unit="half-bits"), averaged.log_odds(unit="half-bits")
        cell = row, column = DNA.letters.index(letter), position - 1
        g = averaged.values[cell]
        terms = [
            [a, f"{round(n, 2):g}/{n_sites}", f"{f:.4f}", f"×&nbsp;{c:.4f}", f"=&nbsp;{f * c:.4f}"]
            for a, n, f, c in zip(
                DNA.letters, counts.values[:, column], raw.values[:, column], model.conditional[:, row]
            )
        ]
        arithmetic = panel(
            f"The arithmetic for {letter} at position {position}",
            grid(
                ["seen", "n/N", "f", f"becomes&nbsp;{letter}", "term"],
                [*terms, ["", "", "", "sum&nbsp;g", f"=&nbsp;<b>{g:.4f}</b>"]],
            ),
            f"score = 2 log₂({g:.4f} / 0.25) = <b>{number(after.values[cell])}</b>",
            "N only enters through f = n / N, so it cancels.",
        )
        tables = panel(
            "",
            score_table("Raw", before, cell),
            score_table("Averaged", after, cell),
            "Scores are in half-bits. Click a cell to see its arithmetic.",
            width=31.5,
        )
        logos = "".join(
            panel(f"{title}: {p.information().sum():.2f} bits", p.logo().svg((168, 140)))
            for title, p in [("Raw", raw), ("Averaged", averaged)]
        )
        return tables + panel("", arithmetic, logos, width=26.5)

    return Explorer(
        "Averaging",
        view,
        model=buttons("Model", models, models["Toy"]),
        time=slider(
            "Mutation time", [0, 0.01, 0.02, 0.05, *(k / 10 for k in range(1, 21)), 2.5, 3, 4, 5, 7, 10], 1
        ),
        n_sites=sites_control(),
        **cell_controls(),
    )
