"""Aligned sites as arrays of letter codes, and the counting of their letters."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .alphabets import Alphabet, Codes, Floats, checked, infer_alphabet

Sites: TypeAlias = Iterable[Any] | Mapping[str, Any]
"""Strings or Biopython records of one length, or a mapping of names to them."""


def text_of(sequence: Any) -> str:
    """The letters of a string, or of a Biopython sequence or record."""
    sequence = getattr(sequence, "seq", sequence)
    if not hasattr(sequence, "upper") or isinstance(sequence, bytes | bytearray):
        raise TypeError(f"A sequence must be text, not the {type(sequence).__name__} {sequence!r:.40}.")
    return str(sequence)


def encode_sites(sites: Sites, alphabet: Alphabet | None = None) -> tuple[Codes, Alphabet]:
    """The sites' codes, as sites × positions, and their alphabet (inferred unless given)."""
    if isinstance(sites, str | PathLike) or hasattr(sites, "upper"):
        raise TypeError(
            f"Expected a list of sites, not the single {str(sites)!r:.40}. Write ['ACGT', 'ACGA'], "
            "or read_alignment(path) for a file."
        )
    named = sites.items() if isinstance(sites, Mapping) else enumerate(sites, start=1)
    texts = {f"site {name}": text_of(site).strip() for name, site in named}
    if not any(texts.values()):
        raise ValueError("There are no sites to count. Give at least one.")
    first, width = next((name, len(text)) for name, text in texts.items())
    alphabet = checked(alphabet) if alphabet else infer_alphabet(texts.values())
    rows = [alphabet.encode(text, name) for name, text in texts.items()]
    for name, row in zip(texts, rows):
        if len(row) != width:
            raise ValueError(
                f"Aligned sites must be equally long, but {first} has {width} letters and {name} has "
                f"{len(row)}. Trim them, or mark gaps with '-'."
            )
    return np.array(rows), alphabet


def count_letters(codes: NDArray[np.integer], size: int, weights: Floats | None = None) -> Floats:
    """Counts (letters × positions) of `codes` (sites × positions), leaving out gaps and unknown letters."""
    width = codes.shape[1]
    cells = codes.astype(np.intp) * width + np.arange(width)
    each = None if weights is None else np.repeat(weights, width)
    return np.bincount(cells.ravel(), each, (size + 1) * width).reshape(-1, width)[:size].astype(float)
