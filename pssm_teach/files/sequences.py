"""Sequence files, and the forms in which functions accept sequences."""

from __future__ import annotations

import gzip
from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from typing import Any, TypeAlias

from ..sites import text_of

Sequences: TypeAlias = str | PathLike[str] | Mapping[str, Any] | Iterable[Any]


def read_sequences(path: str | PathLike[str]) -> dict[str, str]:
    with (gzip.open if str(path).endswith(".gz") else open)(path, "rt") as handle:
        records = [record.partition("\n") for record in ("\n" + handle.read()).split("\n>")[1:]]
    short = len({head.split()[0] for head, _, _ in records}) == len(records)
    return {head.split()[0] if short else head: body.replace("\n", "") for head, _, body in records}


def named_sequences(sequences: Sequences) -> Iterator[tuple[str, str]]:
    """Name and text of each sequence, however they were given. Unnamed ones are seq1, seq2, ..."""
    if isinstance(sequences, PathLike):
        sequences = read_sequences(sequences)
    if isinstance(sequences, Mapping):
        yield from ((str(name), text_of(sequence)) for name, sequence in sequences.items())
        return
    if hasattr(sequences, "upper"):
        sequences = [sequences]
    for number, sequence in enumerate(sequences, start=1):
        yield getattr(sequence, "id", f"seq{number}"), text_of(sequence)
