"""One line of a table of numbers, however it is separated and its numbers are spelled."""

from __future__ import annotations

import csv
import re
from functools import lru_cache
from typing import NamedTuple

_SPELLINGS = [("−", "-"), ("–", "-"), ("∞", "inf"), (" %", "%"), *((mark, " ") for mark in '[]|="')]
_SPACED_DECIMALS = re.compile(r'[^,"]*+(?:(?<=\d),\d[^\s,"]*+(?:\s[^,"]*+|$))+')


class Row(NamedTuple):
    line: int
    text: str
    cells: list[str]
    values: list[float | None]  # None where a cell is not a number
    holes: list[int]  # the empty cells before the last filled one
    letter: str  # the first cell, in upper case, if that is one character and no number


def split_row(line: int, text: str) -> Row:
    """Cells are separated by tabs, semicolons, commas or spaces. A comma within a cell is a decimal point.

    >>> [split_row(1, text).values for text in ("A [ 1 2.5 ]", "A;1;2,5;;", "A,1,2.5", 'A,1,"2,5"')]
    [[None, 1.0, 2.5], [None, 1.0, 2.5], [None, 1.0, 2.5], [None, 1.0, 2.5]]
    """
    bare, holes = text.rstrip(" \t;,"), []
    separator = ";" if ";" in bare else "\t" if "\t" in bare else "," if "," in bare else ""
    if separator == "," and len(re.findall(r"\d\S*", bare)) > 1 and _SPACED_DECIMALS.fullmatch(bare):
        separator = ""
    if separator:
        quoted = '"' in bare and len(bare) < csv.field_size_limit()
        fields = next(csv.reader([bare], delimiter=separator)) if quoted else bare.split(separator)
        holes = [column for column, field in enumerate(fields) if not field.strip()]
        bare = " ".join(fields)
    if ":" in bare:
        bare = re.sub(r"(?<!\d):|:(?!\d)", " ", bare)  # "A:" is a label; 12:30 in a title stays text
    for spelling, plain in _SPELLINGS:
        if spelling in bare:
            bare = bare.replace(spelling, plain)
    cells = bare.split()
    values = list(map(number, cells))
    letter = cells[0].upper() if cells and len(cells[0]) == 1 and values[0] is None else ""
    return Row(line, text, cells, values, holes, letter)


@lru_cache(maxsize=4096)  # most cells of a motif library are the same few small counts
def number(cell: str) -> float | None:
    """The value of a cell such as 0.5, 0,5, 50% or -inf, or None."""
    if cell.lstrip("+").isalpha() or "_" in cell:  # float() would take "nan" and "1_0"
        return None
    try:
        return float(cell.removesuffix("%").replace(",", ".")) / (100 if cell.endswith("%") else 1)
    except ValueError:
        return None
