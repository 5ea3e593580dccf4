"""The forms in which functions accept sequences; their strands; and many of them as one text."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from os import PathLike
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from .alphabets import Alphabet, Codes, Ints, text_of
from .errors import BadLetter, TooFewSequences, TooLarge
from .files.sequences import stream_sequences

Sequences: TypeAlias = str | PathLike[str] | Mapping[str, Any] | Iterable[Any]
"""One string, several, a mapping of names to them, a pandas Series, Biopython records, or a Path."""
Strands: TypeAlias = Literal["both", "+", "-"]

_FILE_NAME = re.compile(r"[/\\]|\.(fa|fas|fasta|fna|faa|afa|gb|gbk|gbff|txt|csv|seq|sto|aln|gz)$", re.I)
_LONGEST_FILE_NAME = 260  # Windows's limit for a path
_NO_NAME = (None, "", "<unknown id>")  # the last is Biopython's


def named_sequences(sequences: Sequences) -> Iterator[tuple[str, str]]:
    """Name and text of each sequence, however they were given. Unnamed ones are seq1, seq2, ...

    >>> list(named_sequences(["ACGT", "GG"])), list(named_sequences({"tata": "TATAAA"}))
    ([('seq1', 'ACGT'), ('seq2', 'GG')], [('tata', 'TATAAA')])
    """
    if isinstance(sequences, PathLike):
        yield from stream_sequences(sequences)
        return
    seen = set()
    for number, (given, sequence) in enumerate(_with_given_names(sequences), start=1):
        name = f"seq{number}" if given in _NO_NAME else str(given)
        text = text_of(sequence)
        if len(text) < _LONGEST_FILE_NAME and not text.isalpha():
            _refuse_file_name(text)
        if text[:1] == ">":
            raise ValueError(f"{text[:30]!r} is FASTA text. Save it, and pass read_sequences(its path).")
        if name in seen:
            raise ValueError(f"Two sequences are named {name!r}. Pass a dict with a distinct name for each.")
        seen.add(name)
        yield name, text


class Limit(NamedTuple):
    """The most `letters` and `sequences` that a job takes in one set, and `advice` for whoever has more."""

    letters: int
    sequences: int
    advice: str


def within_limit(sequences: Sequences, limit: Limit, what: str = "sequences") -> dict[str, str]:
    """Name and text of each sequence. Errors call them `what`. Too large a file is not read to its end."""
    texts: dict[str, str] = {}
    letters = 0
    for name, text in named_sequences(sequences):
        texts[name] = text
        letters += len(text)
        if letters > limit.letters:
            raise TooLarge(f"The {what} are past the limit of {limit.letters:,} letters. {limit.advice}")
        if len(texts) > limit.sequences:
            raise TooLarge(f"The {what} are past the limit of {limit.sequences:,} sequences. {limit.advice}")
    if not texts:
        raise TooFewSequences(f"There are no {what}.")
    return texts


def _with_given_names(sequences: Any) -> Iterable[tuple[Any, Any]]:
    if hasattr(sequences, "columns"):
        raise TypeError("Pass one column of the DataFrame, or dict(zip(names, sequences)).")
    if hasattr(sequences, "upper") or not isinstance(sequences, Iterable):
        sequences = [sequences]
    index = getattr(sequences, "index", None)
    is_series_with_names = getattr(index, "inferred_type", "") == "string"
    if isinstance(sequences, Mapping) or is_series_with_names:
        return sequences.items()
    return ((getattr(sequence, "id", ""), sequence) for sequence in sequences)


def _refuse_file_name(text: str) -> None:
    if _FILE_NAME.search(text) and text[:1] != ">":
        raise ValueError(
            f"{text!r} looks like a file name, but a string is always taken as a sequence. "
            f"Write read_sequences({text!r}), or Path({text!r}) to read it record by record."
        )


def strand_signs(alphabet: Alphabet, strands: Strands) -> str:
    """The signs of the strands to read: "+-", "+" or "-", and "." for proteins, which have none."""
    if strands not in ("both", "+", "-"):
        raise ValueError(f'strands must be "both", "+" or "-", not {strands!r}.')
    if alphabet.is_nucleotide:
        return "+-" if strands == "both" else strands
    if strands == "-":
        raise ValueError("A protein has no minus strand. Leave out strands=.")
    return "."


class Joined:
    """Named sequences end to end as one `text`, each followed by a gap that no window can cross.

    An index into that text is a *place*. Sequence k has the places from `bounds[k]` up to `bounds[k + 1]`.

    >>> joined = Joined(["a", "b"], ["ACG", "TT"])
    >>> joined.text, joined.starts.tolist()
    ('ACG-TT-', [0, 4])
    """

    def __init__(self, names: Iterable[str], texts: Iterable[str], lengths: ArrayLike | None = None) -> None:
        self.names = names if isinstance(names, np.ndarray) else np.fromiter(names, object)
        self.texts = texts if isinstance(texts, list) else list(texts)
        self.lengths = np.array(list(map(len, self.texts)) if lengths is None else lengths, np.intp)
        self.bounds = np.zeros(len(self.texts) + 1, np.intp)
        (self.lengths + 1).cumsum(out=self.bounds[1:])
        self.starts = self.bounds[:-1]

    @cached_property
    def text(self) -> str:
        return "-".join([*self.texts, ""])

    def locate(self, places: Ints) -> tuple[Ints, Ints]:
        """The number of the sequence at each of `places`, and the position in that sequence."""
        numbers = self.starts.searchsorted(places, "right") - 1
        return numbers, places - self.starts[numbers]

    def encode(self, alphabet: Alphabet) -> Codes:
        """The codes of the whole text. An error names the sequence, and the position in it."""
        try:
            return alphabet.encode(self.text)
        except BadLetter:
            pass
        for name, start, length in zip(self.names, self.starts, self.lengths):
            alphabet.encode(self.text[start : start + length], name)
        raise AssertionError("a bad letter lies in one of the sequences")
