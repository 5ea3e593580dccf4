"""A quick first pass that rules out nearly every window, and never one that is a hit."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..alphabets import Codes, Floats
from ..significance import TIE

Ints: TypeAlias = NDArray[np.intp]
LANES = 256
CELLS = 1 << 18


class Sieve:
    def __init__(self, patterns: list[Floats], cutoffs: list[float]) -> None:
        self.size = len(patterns[0])
        self.letters = 4 if self.size == 4 else 2
        by = {}
        for n, p in enumerate(patterns):
            by.setdefault(-(-p.shape[1] // self.letters), []).append(n)
        self.groups = []
        for blocks, members in by.items():
            for at in range(0, len(members), LANES):
                ids = members[at : at + LANES]
                dtype = np.uint8 if blocks <= 8 else np.uint16
                budget = np.iinfo(dtype).max // blocks - 1
                losses = np.zeros((blocks * self.letters, self.size, len(ids)))
                for lane, n in enumerate(ids):
                    v = patterns[n]
                    if cutoffs[n] > -np.inf:
                        tops = v.max(axis=0)
                        allowed = tops.sum() - cutoffs[n] + 4 * TIE
                        losses[: v.shape[1], :, lane] = ((tops - v) * ((budget + 0.99) / allowed)).T
                losses = losses.reshape(blocks, self.letters, self.size, -1)
                t = losses[:, 0]
                for j in range(1, self.letters):
                    t = (t[:, :, None] + losses[:, j, None]).reshape(blocks, -1, len(ids))
                self.groups.append((np.array(ids), np.minimum(t, budget + 1).astype(dtype), budget))

    def __call__(self, codes: Codes, count: int) -> Iterator[tuple[Ints, Ints]]:
        c = np.minimum(codes, self.size - 1).astype(np.intp)
        words = c[: len(c) - self.letters + 1]
        for j in range(1, self.letters):
            words = words * self.size + c[j : j + len(words)]
        for ids, tables, budget in self.groups:
            step = CELLS // len(ids)
            for a in range(0, count, step):
                b = min(a + step, count)
                total = tables[0].take(words[a:b], axis=0)
                for j in range(1, len(tables)):
                    total += tables[j].take(words[a + j * self.letters : b + j * self.letters], axis=0)
                at, lane = np.divmod(np.flatnonzero(total <= budget), len(ids))
                known = codes[at + a] < self.size
                yield ids[lane[known]], at[known] + a
