"""From the windows that pass the sieve to exact hits."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..alphabets import Floats
from ..significance import TIE, ScoreDistribution
from .batches import MARGIN, Batch
from .sieve import Ints, Sieve

MOST_WAITING = 2_000_000
"""Candidates are scored once this many wait, so that repetitive sequence cannot fill the memory."""
AT_ONCE = 1 << 13
CHUNK = 1 << 18


class Hits(NamedTuple):
    """Some hits of one matrix, in order. `strand` is an index into the strands' signs."""

    matrix: int
    sequence: NDArray[Any]
    start: Ints
    strand: Ints
    score: Floats
    p_value: Floats
    site: NDArray[Any]


class Search:
    """A search with matrices that can reach their `cutoffs`, on the strands with these `signs`."""

    def __init__(self, chances: list[ScoreDistribution], cutoffs: Floats, signs: str, length: int) -> None:
        self.chances, self.cutoffs = chances, cutoffs
        self.is_minus = np.array([sign == "-" for sign in signs])
        # The minus strand is searched on the forward one, with the reverse complement of the matrix.
        matrices = [chance.scores.values for chance in chances]
        patterns = [values[::-1, ::-1] if minus else values for values in matrices for minus in self.is_minus]
        self.sieve = Sieve(patterns, cutoffs.repeat(len(signs)), length)
        self.widest = max(values.shape[1] for values in matrices)
        self.chunk = min(CHUNK, max(1 << 12, (1 << 27) // len(patterns)))
        # A candidate is one number, so that sorting orders by matrix, then place, then strand.
        matrix, strand = np.divmod(np.arange(len(patterns)), len(signs))
        self.keys = matrix << 32 | strand

    def __call__(self, batch: Batch, progress: Any) -> Iterator[Hits]:
        waiting: list[Ints] = []
        count = 0
        for start in range(MARGIN, batch.stop, self.chunk):
            stop = min(start + self.chunk, batch.stop)
            for keys in self._candidates(batch, start, stop):
                waiting.append(keys)
                count += len(keys)
            if count > MOST_WAITING or (count and stop == batch.stop):
                yield from self._score_all(batch, np.concatenate(waiting))
                waiting, count = [], 0
            progress((stop - start) / (batch.stop - MARGIN) * batch.letters)

    def _candidates(self, batch: Batch, start: int, stop: int) -> Iterator[Ints]:
        if batch.codes[start] == self.sieve.size == batch.codes[start:stop].min():
            return  # inside a long run of N
        for patterns, places in self.sieve(batch.codes[start - MARGIN : stop + self.widest + MARGIN]):
            places += start - MARGIN
            yield (self.keys[patterns] + 2 * places)[(places >= start) & (places < stop)]

    def _score_all(self, batch: Batch, keys: Ints) -> Iterator[Hits]:
        keys.sort()
        bounds = keys.searchsorted(np.arange(len(self.chances) + 1) << 32).tolist()
        keys &= (1 << 32) - 1
        for matrix, (first, last) in enumerate(zip(bounds, bounds[1:])):
            for at in range(first, last, AT_ONCE):
                some = keys[at : min(at + AT_ONCE, last)]
                yield self._score(batch, matrix, some >> 1, some & 1)

    def _score(self, batch: Batch, matrix: int, places: Ints, strands: Ints) -> Hits:
        chance = self.chances[matrix]
        scores, size = chance.scores, self.sieve.size
        columns = np.arange(scores.width)[:, None]
        codes = batch.codes.take(places + columns)  # positions × candidates
        known = codes.max(axis=0) < size
        minus = self.is_minus[strands].view(np.uint8)
        codes += minus * (3 - codes[::-1] - codes)
        terms = scores.values.T.take(codes + size * columns, mode="clip")
        kept = np.flatnonzero(known & (terms.sum(axis=0) >= self.cutoffs[matrix] - TIE))
        score = terms.T[kept].sum(axis=1)  # added in the order of Scores.score, to agree to the last digit
        letters = np.array(list(scores.alphabet.letters)).take(codes.T[kept])
        site = letters.view(f"U{scores.width}").ravel().astype(object)
        return Hits(matrix, *batch.locate(places[kept]), strands[kept], score, chance.p_value(score), site)
