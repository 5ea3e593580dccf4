"""What a search of every window accepts. Anything else is refused before any work is done."""

import math
from numbers import Real
from typing import Any

from ..errors import InputError
from ..sequences import Limit

MAX_LETTERS = 2_500_000  # a search holds a few hundred bytes for each, whatever the width
MAX_CELLS = 20_000_000  # letters × width: the additions that one update makes on each strand
MAX_PAIRS = 60_000_000_000  # of a seed and a window; comparing them takes about a minute
MAX_SEQUENCES = 10_000
MAX_WIDTH = 1_000
MAX_MOTIFS = 1_000
MAX_REPEATING_MOTIFS = 20  # they are placed together, so the work grows faster than their number
MAX_ROUNDS = 10_000  # sweeps, steps or shuffles


def search_limit(width: int) -> Limit:
    """The most sequence that a search for this `width` takes."""
    advice = (
        f"That is the most for a search of every window of width {width}. Search a sample of the sequences, or "
        "the parts most likely to hold the motif; then scan them all with the matrix found."
    )
    return Limit(min(MAX_LETTERS, MAX_CELLS // width), MAX_SEQUENCES, advice)


def threshold(value: Any, name: str) -> float:
    """`value`, if a score can be compared with it. Minus infinity lets every window pass."""
    if not isinstance(value, Real) or math.isnan(value):
        raise InputError(f"The threshold {name} must be a number, not {value!r:.40}.")
    return float(value)
