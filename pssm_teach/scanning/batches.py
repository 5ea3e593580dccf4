"""Sequences of any number and length, as batches of letter codes of one handy size."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..alphabets import PROTEIN, Alphabet, Codes, infer_alphabet
from .sieve import Ints

BATCH = 1 << 23
MARGIN = 16
"""Unknown letters laid before and after a batch, so that a look-up may run over either end."""


class Piece(NamedTuple):
    """A stretch of one sequence. `text` starts at `offset` in it."""

    name: str
    offset: int
    text: str


class Batch:
    """Pieces laid end to end in `codes`, with an unknown letter between them that no window can cross.

    Windows may start before `stop`. The letters after it only complete them: the next batch starts there.
    """

    def __init__(self, pieces: list[Piece], overlap: int, alphabet: Alphabet, widest: int) -> None:
        names, offsets, texts = zip(*pieces)
        self.names, self.offsets = np.array(names, dtype=object), np.array(offsets)
        self.starts = MARGIN + np.cumsum([0] + [len(text) + 1 for text in texts])
        self.stop = int(self.starts[-1]) - 1 - overlap
        self.letters = self.stop - MARGIN - (len(pieces) - 1)
        try:
            self.codes = alphabet.encode("-".join(["-" * (MARGIN - 1), *texts, "-" * (widest + MARGIN)]))
        except ValueError:
            for name, offset, text in pieces:  # once more, one by one, to say where the fault is
                alphabet.encode(text, name, offset)
            raise
        unknown = self.codes == alphabet.size
        edges = np.flatnonzero(unknown[1:] != unknown[:-1]) + 1
        self._runs = edges[0::2], edges[1::2]

    def count_windows(self, width: int) -> int:
        """The number of windows that hold no unknown letter."""
        starts, ends = self._runs
        return int(np.maximum(np.minimum(ends - width + 1, self.stop) - starts, 0).sum())

    def windows(self, starts: Ints, width: int) -> Codes:
        """The codes of the windows at `starts`, as windows × positions."""
        return sliding_window_view(self.codes, width)[starts]

    def locate(self, places: Ints) -> tuple[np.ndarray, Ints]:
        """The name of the sequence at each of `places` in `codes`, and the position in that sequence."""
        piece = self.starts.searchsorted(places, "right") - 1
        return self.names[piece], places - self.starts[piece] + self.offsets[piece]


def batches(records: Iterable[tuple[str, str]], alphabet: Alphabet, widest: int) -> Iterator[Batch]:
    """Short records joined and long ones cut, with enough overlap for a window of the `widest` matrix."""
    pieces, room = [], BATCH
    for name, text in records:
        offset = 0
        while len(text) - offset >= room:
            pieces.append(Piece(name, offset, text[offset : offset + room + widest - 1]))
            yield Batch(pieces, len(pieces[-1].text) - room, alphabet, widest)
            pieces, offset, room = [], offset + room, BATCH
        pieces.append(Piece(name, offset, text[offset:]))
        room -= len(text) - offset + 1
    if pieces:
        yield Batch(pieces, 0, alphabet, widest)


def require_alphabet(records: list[tuple[str, str]], alphabet: Alphabet) -> None:
    """Refuse nucleotides for a protein matrix, and the reverse. A few letters could be either."""
    sample = "".join(text[:500] for _, text in records[:20]).upper()
    if alphabet.is_nucleotide:
        wrong = infer_alphabet([sample]) is PROTEIN and (len(sample) >= 30 or set(sample) & set("EFILPQ"))
    else:
        wrong = len(sample) >= 10 and sum(map(sample.count, "ACGTUN")) >= 0.9 * len(sample)
    if wrong:
        raise ValueError(
            f"The matrix is for {alphabet.name}, but the sequences look like "
            f"{infer_alphabet([sample]).name} ({sample[:20]}...). Use a matrix and sequences of one kind."
        )
