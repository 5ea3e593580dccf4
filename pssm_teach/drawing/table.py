"""Heat tables: an array with labels, as HTML or plain text."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from html import escape

import numpy as np

from ..alphabets import Floats


def number(value: float, decimals: int = 2) -> str:
    """A number for people to read, with a true minus sign, and no minus on zero.

    >>> number(-0.774), number(-0.2, 0), number(float("-inf"))
    ('−0.77', '0', '−∞')
    """
    return f"{value:z.{decimals}f}".replace("-", "−").replace("inf", "∞")


@dataclass(frozen=True, repr=False)
class Table:
    """Labelled numbers, shaded blue above zero, orange below, and grey at minus infinity.

    Columns are numbered from 1 unless labelled. Shades are translucent, so they suit any theme, and are
    deepest at ±`scale`, by default the largest value.
    """

    values: Floats
    rows: Sequence[str]
    columns: Sequence[str] = ()
    caption: str = ""
    decimals: int = 2
    scale: float | None = None

    def _header(self) -> list[str]:
        return list(self.columns) or [str(column + 1) for column in range(self.values.shape[1])]

    def __repr__(self) -> str:
        cells = [self._header(), *([f"{v:z.{self.decimals}f}" for v in row] for row in self.values.tolist())]
        room, margin = max(len(cell) for row in cells for cell in row) + 2, max(map(len, self.rows))
        lines = [
            label.ljust(margin) + "".join(cell.rjust(room) for cell in row)
            for label, row in zip(["", *self.rows], cells)
        ]
        return "\n".join([self.caption, *lines])

    def html(self, marked: Collection[tuple[int, int]] = ()) -> str:
        """The table, with the `marked` (row, column) cells boxed."""
        finite = np.isfinite(self.values)
        scale = self.scale or np.abs(self.values[finite]).max(initial=0) or 1
        depths = (0.6 * np.minimum(np.abs(self.values) / scale, 1)).round(6).tolist()
        padding = "padding:0.1em 0.35em" if self.values.shape[1] <= 16 else "padding:0.1em 0.2em"

        def cell(row: int, column: int, value: float) -> str:
            shade = f"{'0,114,178' if value > 0 else '230,120,0'},{depths[row][column]:.2f}"
            style = f"background-color:rgba({shade if finite[row, column] else '128,128,128,0.35'})"
            if (row, column) in marked:
                style += ";font-weight:bold;outline:2px solid;outline-offset:-2px"
            return f'<td style="{padding};{style}">{number(value, self.decimals)}</td>'

        def line(label: str, cells: str) -> str:
            return f'<tr style="background-color:transparent"><th style="{padding}">{label}</th>{cells}</tr>'

        head = line("", "".join(f'<th style="{padding}">{escape(label)}</th>' for label in self._header()))
        body = "".join(
            line(escape(label), "".join(cell(row, column, value) for column, value in enumerate(values)))
            for row, (label, values) in enumerate(zip(self.rows, self.values.tolist()))
        )
        # MathJax would otherwise typeset whatever lies between two dollar signs in a user's name.
        return (
            '<table class="pssm-heat mathjax_ignore" style="font-size:1em;margin:0">'
            f'<caption style="text-align:left;caption-side:top">{escape(self.caption)}</caption>'
            f"<thead>{head}</thead><tbody>{body}</tbody></table>"
        )

    def _repr_html_(self) -> str:
        return self.html()
