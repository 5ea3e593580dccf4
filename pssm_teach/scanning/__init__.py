"""Finding the windows of sequences that score well.

`batches` turns the sequences into codes, `sieve` rules out nearly every window with a few look-ups, and
`scan` scores the rest exactly.
"""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterator, Sized
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np

from ..alphabets import Background
from ..files.sequences import Sequences, named_sequences
from ..progress import progress_bar
from ..significance import TIE, Library, ScoreDistribution, named_matrices, strand_signs
from .batches import MARGIN, Batch, batches, require_alphabet
from .sieve import Ints, Sieve

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = {"motif": str, "sequence": str, "start": int, "end": int, "strand": str}
COLUMNS |= {"score": float, "p_value": float, "site": str}
READ_AHEAD = 50_000_000
CHUNK = 1 << 16


def scan(
    scores: Library,
    sequences: Sequences,
    *,
    p_value: float | None = None,
    min_score: float | None = None,
    background: Background = None,
    strands: str = "both",
    max_hits: int = 10_000_000,
) -> pd.DataFrame:
    """Every window of `sequences` that meets the limits (p ≤ 1e-4 if none is given), for one matrix or many.

    The table has a row per hit: motif, sequence, start, end, strand, score, p_value and site. Positions are
    0-based and half-open on the forward strand, and the site reads in the motif's direction. Windows that
    hold a gap or an ambiguous letter are skipped. `background` changes the p-values, not the scores.
    `hits.attrs` holds the number of `tests` made and of hits `expected` by chance.

    >>> import pssm_teach as pt
    >>> scores = pt.datasets.abre().probabilities().log_odds(unit="half-bits").rounded()
    >>> scan(scores, "TTGACACGTAGTT", min_score=20)
      motif sequence  start  end strand  score   p_value       site
    0  ABRE     seq1      2   11      -   28.0  0.000015  CTACGTGTC
    """
    import pandas as pd

    library = named_matrices(scores)
    alphabet = next(iter(library.values())).alphabet
    if any(matrix.alphabet.size != alphabet.size for matrix in library.values()):
        raise ValueError("The matrices are a mix of nucleotide and protein. Scan with one kind at a time.")
    signs = strand_signs(alphabet, strands)
    chances = [ScoreDistribution(matrix, background) for matrix in library.values()]
    cutoffs = [chance.cutoff(p_value, min_score) for chance in chances]
    rates = np.array([chance.p_value(cutoff) for chance, cutoff in zip(chances, cutoffs)])
    widths = np.array([matrix.width for matrix in library.values()])
    names = list(library)
    live = np.flatnonzero(rates).tolist()
    unreachable = cutoffs.count(np.inf) if min_score != np.inf else 0

    records = named_sequences(sequences)
    ahead, total = [], 0
    for record in records:
        ahead.append(record)
        total += len(record[1])
        if total > READ_AHEAD and not isinstance(sequences, Sized):
            break
    require_alphabet(ahead, alphabet)
    if total * len(signs) * rates.sum() > max_hits:
        raise ValueError(f"More than max_hits={max_hits:,} hits. Use a smaller p_value.")
    if unreachable:
        warnings.warn_explicit(
            f"{unreachable} of {len(library)} matrices cannot reach p ≤ {p_value or 1e-4:g}.",
            UserWarning,
            "pssm_teach.scan",
            1,
        )
    patterns = [
        np.flip(chances[m].scores.values) if s == "-" else chances[m].scores.values
        for m in live
        for s in signs
    ]
    sieve = Sieve(patterns, [cutoffs[m] for m in live for _ in signs]) if live else None
    parts = [[] for _ in library]
    windows = np.zeros(len(library), int)
    for batch in batches(chain(ahead, records), alphabet, int(widths.max())):
        counted = {w: batch.count_windows(w) for w in set(widths.tolist())}
        windows += [len(signs) * counted[w] for w in widths.tolist()]
        keys = [np.zeros(0, int)]
        for a in range(MARGIN, batch.stop if live else 0, CHUNK):
            n = min(CHUNK, batch.stop - a)
            for pattern, at in sieve(batch.codes[a : a + n + widths.max() + 8], n):
                keys.append((pattern // len(signs) << 32) + (at + a) * 2 + pattern % len(signs))
        keys = np.sort(np.concatenate(keys))
        for m, mine in zip(
            live, np.split(keys & 0xFFFFFFFF, keys.searchsorted(np.arange(1, len(live)) << 32))
        ):
            matrix = chances[m].scores
            at, strand = mine >> 1, np.array(list(signs), object)[mine & 1]
            sites = batch.windows(at, matrix.width)
            known = (sites < alphabet.size).all(axis=1)
            at, strand, sites = at[known], strand[known], sites[known]
            sites[strand == "-"] = 3 - sites[strand == "-", ::-1]
            score = matrix.values[sites, np.arange(matrix.width)].sum(axis=1)
            kept = score >= cutoffs[m] - TIE
            where, start = batch.locate(at[kept])
            text = matrix.alphabet.decode(sites[kept])
            site = np.array([text[i : i + matrix.width] for i in range(0, len(text), matrix.width)], object)
            parts[m].append(
                (
                    np.full(len(start), names[m], object),
                    where,
                    start,
                    start + matrix.width,
                    strand[kept],
                    score[kept],
                    chances[m].p_value(score[kept]),
                    site,
                )
            )
    rows = list(chain(*parts))
    hits = pd.DataFrame(
        {c: np.concatenate([r[i] for r in rows]) if rows else [] for i, c in enumerate(COLUMNS)}
    ).astype(COLUMNS)
    hits.attrs = {
        "tests": int(windows.sum()),
        "hits": len(hits),
        "expected": float(windows @ rates),
        "unreachable": unreachable,
    }
    return hits
