"""What counts, probabilities and scores share: shape, labels, display and conversion."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from ..alphabets import DNA, PROTEIN, RNA, Alphabet, Floats, checked, frozen
from ..drawing.table import Table

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False, init=False)
class Matrix:
    """An immutable table with a row per letter and a column per motif position."""

    values: Floats
    alphabet: Alphabet
    name: str
    _IN_BIOPYTHON: ClassVar[str]

    def __init__(self, values: ArrayLike | dict[str, Any], alphabet: Alphabet = DNA, name: str = "") -> None:
        checked(alphabet)
        if hasattr(values, "columns"):
            raise TypeError(f"For a DataFrame, write {type(self).__name__}.from_pandas(frame).")
        rows = alphabet.in_order(values, "matrix") if isinstance(values, dict) else values
        try:
            array = frozen(rows)
        except ValueError as error:
            raise ValueError(f"A matrix needs equally long rows of numbers: {error}") from None
        if array.ndim != 2 or len(array) != alphabet.size or not array.size:
            transposed = array.ndim == 2 and array.shape[1] == alphabet.size
            raise ValueError(
                f"A {alphabet.name} matrix needs {alphabet.size} rows ({alphabet.letters}) and a column per "
                f"position, but its shape is {array.shape}.{' Transpose it.' if transposed else ''}"
            )
        vars(self).update(values=array, alphabet=alphabet, name=str(name))

    if not TYPE_CHECKING:  # or type checkers would allow any attribute

        def __getattr__(self, name: str) -> Any:
            stages = ". The stages are counts.probabilities(), then .log_odds(), then .score(word)."
            hint = stages if name in ("log_odds", "information", "sample", "score") else ""
            raise AttributeError(f"{type(self).__name__} have no {name!r}{hint}", name=name, obj=self)

    def _require(self, valid: Any, rule: str) -> None:
        if not valid.all():
            row, column = np.argwhere(~valid)[0]
            raise ValueError(
                f"{type(self).__name__} must be {rule}, but {self.alphabet.letters[row]} at position "
                f"{column + 1} is {self.values[row, column]:g}."
            )

    @property
    def width(self) -> int:
        """The number of positions."""
        return self.values.shape[1]

    @property
    def consensus(self) -> str:
        """The highest letter at each position; of tied letters, the first in the alphabet."""
        return self.alphabet.decode(self.values.argmax(axis=0))

    def reverse_complement(self) -> Self:
        """The same motif as seen from the other strand."""
        if not self.alphabet.is_nucleotide:
            raise ValueError("A protein matrix has no reverse complement; only DNA and RNA have strands.")
        # Every array runs over positions, over letters (whose reverse order is their complement), or both.
        arrays: dict[str, Any] = {k: np.flip(v) for k, v in vars(self).items() if isinstance(v, np.ndarray)}
        return replace(self, **arrays)

    def _describe(self) -> tuple[str, int, float | None]:
        """What the cells hold, how many decimals they deserve, and the value that gets the deepest shade."""
        raise NotImplementedError

    def table(self, decimals: int | None = None) -> Table:
        """The labelled heat table that Jupyter shows, with a choice of decimals."""
        kind, usual, scale = self._describe()
        return Table(
            self.values,
            rows=self.alphabet.letters,
            caption=f"{self.name}: {kind}" if self.name else kind,
            decimals=usual if decimals is None else decimals,
            scale=scale,
        )

    def __repr__(self) -> str:
        return repr(self.table())

    def _repr_html_(self) -> str:
        return self.table().html()

    def to_pandas(self) -> pd.DataFrame:
        """A DataFrame with a row per letter and a column per position, counted from 0."""
        import pandas as pd

        frame = pd.DataFrame(self.values.copy(), index=list(self.alphabet.letters))
        return frame.rename_axis(index="letter", columns="position")

    @classmethod
    def from_pandas(cls, frame: pd.DataFrame, **details: Any) -> Self:
        """From a DataFrame whose rows, or else columns (as in logomaker), are labelled with letters."""
        for turned in (frame, frame.T):
            labels = sorted(str(label).upper() for label in turned.index)
            for alphabet in (DNA, RNA, PROTEIN):
                if labels == list(alphabet.letters):
                    return cls(dict(zip(turned.index, turned.to_numpy())), alphabet, **details)
        raise ValueError(
            "Neither the rows nor the columns are labelled with the letters of DNA, RNA or protein: "
            f"the rows are {list(frame.index)[:6]} and the columns {list(frame.columns)[:6]}."
        )

    def _by_letter(self) -> dict[str, list[float]]:
        return dict(zip(self.alphabet.letters, self.values.tolist()))

    @classmethod
    def from_biopython(cls, matrix: Any, **details: Any) -> Self:
        """From a `Bio.motifs` motif, or from the matching part of one: its `counts`, `pwm` or `pssm`."""
        import pandas as pd

        if not isinstance(matrix, dict):
            details.setdefault("name", matrix.name or "")
            matrix = getattr(matrix, cls._IN_BIOPYTHON)
        return cls.from_pandas(pd.DataFrame(dict(matrix)), **details)
