"""The explorer of the prenyltransferases' repeats."""

from .. import datasets
from ..discovery import Motifs, Windows, iterate_repeats, matched_sites, seed_block
from ..drawing.chart import BLUE, GREEN, ORANGE
from .controls import buttons, slider
from .explorer import Explorer
from .layout import key, lines, panel
from .site_map import mark, site_map

_COLOURS = {"A": BLUE, "B": ORANGE, "L": GREEN}
_SEEDS = {
    "Chosen": (("PFTB_RAT", 171), ("BET2_YEAST", 236), ("PFTB_RAT", 132)),
    "In a row": (("RATRABGERB", 162), ("RATRABGERB", 146), ("RATRABGERB", 178)),
    "Overlapping": (("RAM1_YEAST", 236), ("BET2_YEAST", 138), ("PFTB_RAT", 133)),
}


def repeat_map_explorer() -> Explorer:
    """Place three repeating motifs at any threshold, above the sites that Lawrence et al. published."""
    windows = Windows(datasets.prenyltransferases(), 12)
    published = datasets.known_sites("prenyltransferases")
    lawrence = Motifs.at(windows, published)

    def view(w0: int, rising: bool, seeds: tuple[tuple[str, int], ...], flank: int) -> str:
        blocks = [seed_block(windows, seed, s0=18, repeats=True) for seed in seeds]
        found = iterate_repeats(blocks, [*range(2, w0, 2), w0] if rising else w0, flank)
        chart = site_map("The repeats in the five proteins", windows, (810, 195))
        logos = ""
        for (name, colour), ours, theirs in zip(_COLOURS.items(), found.blocks, lawrence.blocks):
            mark(chart, ours, colour, (0.03, 0.42))
            mark(chart, theirs, colour, (-0.28, -0.03), 0.5)
            title = key(colour, f"Motif {name}: {len(ours)} sites")
            logos += panel(title, ours.logo().svg((255, 120)), width=18.2)
        sites = found.sites
        summary = (
            f"<b>{len(sites)} sites, total {found.total_score:.1f} nats, weakest {sites['score'].min():.1f}.</b> "
            f"They come within 6 residues of {matched_sites(sites, published, 6)} of Lawrence's {len(published)}."
        )
        return lines(summary, "Ours are above each line; Lawrence's, thinner, are below.", chart.svg(), logos)

    return Explorer(
        "Repeats",
        view,
        w0=slider("Site threshold w₀", range(15), 5),
        rising=buttons("Reach it", {"At once": False, "Rising from 2": True}, True),
        seeds=buttons("Seeds", _SEEDS, _SEEDS["Chosen"]),
        flank=buttons("Background", {"Whole set": 0, "Flanks": 3}, 0),
    )
