"""The three stages of a motif matrix: `Counts` → `Probabilities` → `Scores`."""

from .base import Matrix
from .stages import Counts, Probabilities, Scores
from .units import log_ratio, per_bit

__all__ = ["Counts", "Matrix", "Probabilities", "Scores", "log_ratio", "per_bit"]
