"""Position-specific score matrices, from counts to motif discovery: the library behind the course."""

from importlib import import_module
from typing import Any

from . import datasets
from .alphabets import DNA, PROTEIN, RNA, gc_background, reverse_complement
from .matrices import Counts, Probabilities, Scores
from .mixture import DirichletMixture
from .smoothing import (
    average,
    background_pseudocounts,
    laplace,
    mixture_pseudocounts,
    position_based_pseudocounts,
    substitution_pseudocounts,
)
from .substitution import Substitution, SubstitutionScores, kimura
from .weights import position_based_weights

_ON_FIRST_USE = {
    "read_sequences": "files.sequences",
    "read_alignment": "files.alignments",
    "read_motifs": "files.motifs",
    "write_motifs": "files.export",
    "write_hits": "files.export",
    "ScoreDistribution": "significance",
    "q_values": "significance",
    "expected_hits": "significance",
    "estimate_background": "composition",
    "shuffle": "composition",
    "scan": "scanning",
    "discover": "discovery",
}


def __getattr__(name: str) -> Any:
    if name in ("plots", "discovery"):
        return import_module(f".{name}", __name__)
    if name in _ON_FIRST_USE:
        return getattr(import_module(f".{_ON_FIRST_USE[name]}", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
