"""The table that `scan` returns, from the hits as the search gives them."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .exact_hits import Hits

if TYPE_CHECKING:
    import pandas as pd


def as_table(found: list[Hits], names: list[str], widths: list[int], signs: str) -> pd.DataFrame:
    """A row for each hit, in the order of the matrices, which have these `names` and `widths`."""
    import pandas as pd

    empty, type_of_text = _empty_table()
    if not found:  # as in most short sequences
        return empty.copy()

    def text(values: NDArray[Any]) -> Any:
        return pd.array(values, type_of_text, copy=False)

    found = sorted(found, key=lambda hits: hits.matrix)
    matrices = np.array([hits.matrix for hits in found]).repeat([len(hits.start) for hits in found])
    starts = np.concatenate([hits.start for hits in found])
    is_minus = np.concatenate([hits.is_minus for hits in found], dtype=np.intp)
    columns = {
        "motif": text(np.array(names, object).take(matrices)),
        "sequence": text(np.concatenate([hits.sequence for hits in found])),
        "start": starts,
        "end": starts + np.array(widths).take(matrices),
        "strand": text(np.array([signs[0], "-"], object).take(is_minus)),
        "score": np.concatenate([hits.scores.take(hits.word) for hits in found]),
        "p_value": np.concatenate([hits.p_values.take(hits.word) for hits in found]),
        "site": text(_sites(found, len(starts))),
    }
    return pd.DataFrame(columns, copy=False)


def _sites(found: list[Hits], count: int) -> NDArray[Any]:
    """The site of each hit. Python's strings are made last, while they can go straight to their rows."""
    sites = np.empty(count, object)
    first = 0
    for hits in found:
        sites[first : first + len(hits.word)] = hits.sites.astype(object).take(hits.word)
        first += len(hits.word)
    return sites


@cache
def _empty_table() -> tuple[pd.DataFrame, Any]:
    """A table of no hits, and the type in which this version of pandas keeps text."""
    import pandas as pd

    kinds = {"motif": str, "sequence": str, "start": np.int64, "end": np.int64, "strand": str}
    kinds |= {"score": float, "p_value": float, "site": str}
    empty = pd.DataFrame({name: pd.Series(dtype=kind) for name, kind in kinds.items()})
    return empty, empty["site"].dtype
