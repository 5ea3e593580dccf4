"""`discover`: from unaligned sequences to motifs, by any of the methods."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from ..alphabets import Alphabet
from ..files.sequences import Sequences
from ..matrices import per_bit
from ..matrices.stages import Rng
from ..progress import progress_bar
from .blocks import Block, Motifs, Run, correct_phase
from .default import find_motif, find_repeats
from .em import em
from .gibbs import gibbs
from .greedy import greedy
from .pairs import PairScores, pair_scores
from .windows import Places, Windows, whole_number

RANDOM_STARTS = {"greedy": 200, "em": 20, "gibbs": 5}


def discover(
    sequences: Sequences,
    width: int,
    *,
    method: str = "similarity",
    motifs: int = 1,
    repeats: bool = False,
    in_every_sequence: bool = True,
    strands: str = "both",
    substitution: PairScores = None,
    alphabet: Alphabet | None = None,
    rng: Rng = 0,
) -> Motifs:
    """Find `motifs` motifs of `width` letters in unaligned sequences. No two sites overlap.

    Each sequence gets one site of each motif: at most one if `in_every_sequence` is False, and any number
    with `repeats`. `method` is "similarity", which starts from seeds ranked with `substitution` and always
    gives the same answer; or "greedy", "em" or "gibbs", from random starts drawn with `rng`.

    >>> found = discover(["CCTGACTCAGG", "TGACTCATTTA", "AAGCTGACTCA"], width=7, strands="+")
    >>> found.sites[["sequence", "start", "site"]]
      sequence  start     site
    0     seq1      2  TGACTCA
    1     seq2      0  TGACTCA
    2     seq3      4  TGACTCA
    """
    if method != "similarity" and method not in RANDOM_STARTS:
        raise ValueError(f"Unknown method {method!r:.40}. Choose similarity, {', '.join(RANDOM_STARTS)}.")
    if method != "similarity" and (repeats or substitution is not None):
        raise ValueError(f"repeats and substitution need method='similarity', not {method!r}.")
    motifs = whole_number(motifs, "The number of motifs")
    windows = Windows(sequences, width, strands, alphabet)
    matrix = pair_scores(substitution, windows.alphabet)
    half_bits = matrix.values * per_bit("half-bits") / per_bit(matrix.unit)

    # A copy of a sequence is no new evidence: search without it, and give it the sites of its original.
    original = originals(windows)
    rest = windows.without(np.flatnonzero(windows.usable & (original[windows.owner] != windows.owner)))
    if repeats:
        found = find_repeats(rest, half_bits, motifs)
        return replace(found, blocks=[Block(windows, _with_copies(b, original)) for b in found.blocks])

    _check_one_site_each(windows, rest, in_every_sequence)
    absent, generator, runs = 0 if in_every_sequence else 0.5, np.random.default_rng(rng), []
    for number in range(motifs):
        if np.count_nonzero(rest.per_sequence) < 2:
            raise ValueError(
                f"After {number} of width {width}, there is no room for {motifs} motifs. Ask for fewer."
            )
        if method == "similarity":
            run = find_motif(rest, half_bits, absent)
        else:
            run = _from_random_starts(rest, method, absent, generator)
        runs.append(Run(windows, _with_copies(run, original), run.steps))
        rest = rest.without(run.places)
    return Motifs(runs)


def originals(windows: Windows) -> Places:
    """For each sequence, the number of the first that has the same letters."""
    first: dict[bytes, int] = {}
    spans = enumerate(zip(windows.bounds, windows.bounds[1:]))
    return np.array([first.setdefault(windows.codes[a:b].tobytes(), number) for number, (a, b) in spans])


def _with_copies(block: Block, original: Places) -> Places:
    windows = block.windows
    moved = (windows.bounds[original] - windows.bounds[:-1])[windows.owner]
    return np.flatnonzero(np.isin(np.arange(len(moved)) + moved, block.places))


def _check_one_site_each(windows: Windows, distinct: Windows, in_every_sequence: bool) -> None:
    if in_every_sequence and not windows.per_sequence.all():
        number = int(windows.per_sequence.argmin())
        raise ValueError(
            f"Sequence {windows.names[number]} ({windows.lengths[number]} letters) cannot hold a site: it "
            f"lacks {windows.width} unambiguous letters in a row. Leave it out, choose a smaller width, or "
            "pass in_every_sequence=False."
        )
    if np.count_nonzero(distinct.per_sequence) < 2:
        usable = np.count_nonzero(windows.per_sequence)
        problem = (
            f"The {usable} sequences are identical" if usable > 1 else "Only one sequence can hold a site"
        )
        raise ValueError(
            f"{problem}, so every window is as conserved as any other. Give at least two different "
            "sequences, or pass repeats=True to find a motif that repeats within one."
        )


def _from_random_starts(windows: Windows, method: str, absent: float, rng: np.random.Generator) -> Run:
    """The best run, continued from its best phase."""
    # Where a site is optional, it must outweigh the choice among a typical sequence's windows.
    w0 = math.log(len(windows) / len(windows.names)) if absent else -math.inf

    def search(block: Block) -> Run:
        if method == "greedy":
            return greedy(block, w0)
        return em(block, absent=absent) if method == "em" else gibbs(block, rng=rng, absent=absent)

    def merit(run: Run) -> float:
        return (run.site_scores - max(w0, 0)).sum()

    starts = RANDOM_STARTS[method]
    with progress_bar(starts, "Random starts", "start", shown=len(windows) > 50_000) as bar:
        best = search(Block.random(windows, rng))
        for _ in range(starts - 1):
            bar.update()
            best = max(best, search(Block.random(windows, rng)), key=merit)
    shifted = correct_phase(best)
    if (shifted.places != best.places).any() and merit(more := search(shifted)) > merit(best):
        return replace(more, steps=[*best.steps, *more.steps])
    return best
