"""The search that `discover` uses unless told otherwise."""

from __future__ import annotations

from ..alphabets import Floats
from ..substitution import SubstitutionScores
from .blocks import Motifs, Run, correct_phase
from .greedy import greedy
from .repeats import group_seeds, iterate_repeats
from .similarity import rank_seeds, seed_block, top_seed_runs
from .windows import Windows


def find_motif(windows: Windows, table: Floats, absent: float) -> Run:
    matrix = SubstitutionScores(table, windows.alphabet)
    best = max(top_seed_runs(windows, 20, 0, 5 if absent else -99, matrix), key=lambda run: run.objective)
    return greedy(correct_phase(best), 5 if absent else -99)


def find_repeats(windows: Windows, table: Floats, motifs: int) -> Motifs:
    matrix = SubstitutionScores(table, windows.alphabet)
    seeds = group_seeds(windows, rank_seeds(windows, 18, matrix, repeats=True).head(100), 18, matrix)
    seeds = seeds.drop_duplicates("group").head(motifs)
    starts = zip(seeds["sequence"], seeds["start"])
    return iterate_repeats(
        [seed_block(windows, seed, 18, matrix, repeats=True) for seed in starts], [2, 4, 5]
    )
