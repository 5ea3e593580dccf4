"""The sieve for a single DNA matrix: two look-ups for every eight letters rule out nearly all their windows.

The matrix has sixteen lanes: two strands, each shifted to the eight letters of a pair of syllables. With four
bits for a cost, all the lanes fit into one 64-bit number, and one addition serves them all. That *gate* is
coarse, and sees at most sixteen columns of each lane. Where it opens, a finer and wider sum follows.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ..alphabets import Floats, Ints
from .syllables import QUICKEST, Syllables, cost_tables, most_telling, whole_costs

MOST_OPEN = 0.4
"""The share of places at which the gate may open, for it to be quicker than summing everywhere."""
_SYLLABLE = 4
_PAIR = 8
_COUNT = 8  # syllables in the finer sum: the gate's two pairs, and a pair on either side
_BUDGET = 30  # a cost of 1 in that sum; eight unaffordable costs together still fit a byte
_GATE_BUDGET = 6  # a cost of 1 in the gate; two unaffordable costs and 1 more still fit four bits
_ONES = 0x1111_1111_1111_1111  # a 1 in each lane
_ALL_SHUT = 8 * _ONES
SHORTER_UP_TO = 10, 12
"""Up to these widths the gate skips two letters, or one, at either end: smaller tables stay in the cache."""
_TRIED = 1000  # places that show how often the gate opens
_SCATTER = 40_503, 25_033  # multiples of these fall evenly on the 65,536 pairs


class PairGate:
    """The sieve for the one or two patterns with these `costs`."""

    shifts = _PAIR

    def __init__(self, costs: Floats) -> None:
        self.numbers = np.arange(len(costs)).repeat(self.shifts)  # of each lane
        width = costs.shape[1] - 1
        skipped = sum(width <= limit for limit in SHORTER_UP_TO)
        self.skipped_bits = 2 * skipped
        first_seen = most_telling(costs, self.shifts, span=2 * (_PAIR - skipped))
        self.columns = first_seen - skipped - _PAIR  # where the first table starts
        tables = cost_tables(costs, self.numbers, self.columns, _COUNT)
        self.tables = whole_costs(tables, _BUDGET).astype(np.uint8)  # count × syllables × lanes

        # The best letters cost nothing, so the least over the skipped ones is the cost without them.
        a, b, c, d = whole_costs(tables[2:-2], _GATE_BUDGET).astype(np.uint8)
        end_of_a = a.reshape(-1, 4**skipped, len(self.numbers)).min(axis=1)
        start_of_d = d.reshape(4**skipped, -1, len(self.numbers)).min(axis=0)
        self.first = _pair_costs(_packed(end_of_a), _packed(b))
        self.second = _pair_costs(_packed(c), _packed(start_of_d))
        self.first += _ONES  # so that a total past the budget is 8 or more, which one bit tells

        firsts, seconds = np.outer(_SCATTER, np.arange(_TRIED)).astype(np.uint16)
        self.pays = len(self._open(firsts, seconds)) <= MOST_OPEN * _TRIED

    def __call__(self, syllables: Syllables) -> tuple[Ints, Ints]:
        """The numbers of the patterns that pass, and where their windows start."""
        pairs = syllables[: len(syllables) // 2 * 2].view("<u2")
        places = 2 * self._open(pairs[1:-2], pairs[2:-1])  # of the first syllable in the finer sum
        totals = self.tables[0].take(syllables.take(places), axis=0)  # places × lanes
        for j in range(1, _COUNT):
            totals += self.tables[j].take(syllables[j:].take(places), axis=0)
        passed, lanes = np.divmod(np.flatnonzero(totals <= _BUDGET), len(self.numbers))
        return self.numbers[lanes], places[passed] * _SYLLABLE - self.columns[lanes]

    def _open(self, firsts: NDArray[np.uint16], seconds: NDArray[np.uint16]) -> Ints:
        """The indices at which some lane can afford both these pairs."""
        totals = self.first.take(firsts >> self.skipped_bits, mode=QUICKEST)
        totals += self.second.take(seconds & (len(self.second) - 1), mode=QUICKEST)
        totals &= _ALL_SHUT
        return (totals != _ALL_SHUT).nonzero()[0]


def _packed(costs: NDArray[np.uint8]) -> NDArray[np.uint64]:
    """Syllables × lanes, as one number for each syllable. A single strand fills both halves of each byte."""
    by_strand = costs.view(np.uint64)
    return by_strand[:, 0] | by_strand[:, -1] << 4


def _pair_costs(first: NDArray[np.uint64], second: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """The packed costs of every pair of syllables. Any above 7 become 7."""
    totals = (second[:, None] + first).ravel()
    too_dear = totals >> 3
    too_dear &= _ONES
    too_dear *= 7
    totals |= too_dear
    totals &= 7 * _ONES
    return totals
