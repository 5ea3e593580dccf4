"""Motif files."""

import gzip
from os import PathLike

from ..matrices import Counts


def read_motifs(path: str | PathLike[str]) -> list[Counts]:
    with (gzip.open if str(path).endswith(".gz") else open)(path, "rt") as handle:
        records = [record.splitlines() for record in handle.read().split(">")[1:]]
    return [Counts([row.split()[2:-1] for row in record[1:5]], name=record[0]) for record in records]
