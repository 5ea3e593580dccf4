"""Sequences of any number and length, as batches of letter codes of one handy size."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..alphabets import PROTEIN, Alphabet, infer_alphabet
from .sieve import PAD, Ints

Record: TypeAlias = tuple[str, str]
BATCH = 1 << 23
MARGIN = 2 * PAD
SLICE = 1 << 18
"""Letters to encode at a time: few enough to stay in the processor's cache."""


class Batch:
    """Pieces of sequences (name, offset, text) end to end in `codes`, with an unknown letter between them.

    Its windows start from `MARGIN` up to `stop`. The last `overlap` letters only complete those windows: the
    next batch starts there. Margins of unknown letters let a look-up run over either end.
    """

    def __init__(
        self, pieces: list[tuple[str, int, str]], overlap: int, alphabet: Alphabet, widest: int
    ) -> None:
        names, offsets, texts = zip(*pieces)
        self.names, self.offsets = np.array(names, dtype=object), np.array(offsets)
        self.starts = np.cumsum([MARGIN] + [len(text) + 1 for text in texts])
        self.stop = int(self.starts[-1]) - 1 - overlap
        self.letters = self.stop - MARGIN - (len(pieces) - 1)
        self.codes = np.empty(self.starts[-1] + widest + MARGIN, np.uint8)
        self.codes[:MARGIN] = self.codes[self.starts[-1] - 1 :] = alphabet.size
        joined, unknown = "-".join(texts), [np.array([MARGIN - 1])]
        try:
            for at in range(0, len(joined), SLICE):
                codes = alphabet.encode(joined[at : at + SLICE])
                self.codes[MARGIN + at :][: len(codes)] = codes
                if codes.max() == alphabet.size:
                    unknown.append(np.flatnonzero(codes == alphabet.size) + (MARGIN + at))
        except ValueError:
            for name, offset, text in pieces:  # once more, one by one, to say where the fault is
                alphabet.encode(text, name, offset)
            raise
        breaks = np.concatenate([*unknown, self.starts[-1:] - 1])
        runs = np.flatnonzero(breaks[1:] - breaks[:-1] > 1)
        self._run_starts, self._run_ends = breaks[runs] + 1, breaks[runs + 1]

    def count_windows(self, width: int) -> int:
        """The number of windows that lie in a run of known letters."""
        return int(np.maximum(np.minimum(self._run_ends - width + 1, self.stop) - self._run_starts, 0).sum())

    def locate(self, places: Ints) -> tuple[NDArray[Any], Ints]:
        """The name of the sequence at each of `places` in `codes`, and the position in that sequence."""
        piece = self.starts.searchsorted(places, "right") - 1
        return self.names[piece], places - self.starts[piece] + self.offsets[piece]


def in_batches(records: Iterable[Record], alphabet: Alphabet, widest: int) -> Iterator[Batch]:
    """Short records joined and long ones cut, with enough overlap for a window of the `widest` matrix."""
    pieces, room = [], BATCH
    for name, text in records:
        offset = 0
        while len(text) - offset >= room:
            pieces.append((name, offset, text[offset : offset + room + widest - 1]))
            yield Batch(pieces, len(pieces[-1][2]) - room, alphabet, widest)
            pieces, offset, room = [], offset + room, BATCH
        pieces.append((name, offset, text[offset:]))
        room -= len(text) - offset + 1
        del text  # a chromosome should be gone before the next is read
    if pieces:
        yield Batch(pieces, 0, alphabet, widest)


def require_alphabet(records: list[Record], alphabet: Alphabet) -> None:
    """Refuse nucleotides for a protein matrix, and the reverse. A few letters could be either."""
    sample = "".join(text[:300] for _, text in records[:20]).upper()
    if alphabet.is_nucleotide:
        wrong = infer_alphabet([sample]) is PROTEIN and (len(sample) >= 30 or set(sample) & set("EFILPQ"))
    else:
        wrong = len(sample) >= 10 and sum(map(sample.count, "ACGTUN")) >= 0.9 * len(sample)
    if wrong:
        raise ValueError(
            f"The matrix is for {alphabet.name}, but the sequences look like "
            f"{infer_alphabet([sample]).name} ({sample[:20]}...). Use a matrix and sequences of one kind."
        )
