"""The workbench's inputs and outputs. Files pass through a temporary folder, never the student's own."""

from __future__ import annotations

import warnings
from base64 import b64decode, b64encode
from collections.abc import Callable
from dataclasses import replace
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, NamedTuple

import ipywidgets as widgets
import numpy as np
import traitlets

from ..alphabets import Alphabet
from ..drawing.chart import Chart
from ..drawing.table import number
from ..files.alignments import read_alignment
from ..files.export import write_hits, write_motifs
from ..files.motifs import read_motifs
from ..files.sequences import read_sequences
from ..matrices import Counts, Matrix, Probabilities, Scores
from .layout import grid, lines, panel

if TYPE_CHECKING:
    import pandas as pd

    from ..discovery import Motifs

MAX_BYTES = 5_000_000
"""In base64 this still fits in one of Jupyter's websocket messages, which may hold 10 MiB."""
MAX_LETTERS = 20_000_000
_ROWS = 6
LONG_PASTE = 100_000
"""A longer paste is taken as a file, because a text box sends all its text again at every keystroke."""

# ipywidgets' FileUpload sends a file before anything can look at its size. Past Jupyter's limit, that drops the
# connection without a word. So the browser reads the file, and types it into a hidden box only if it fits.
_SCRIPT = f"""
const source = this.closest('.pssm-source'), box = source.querySelector('.pssm-inbox textarea');
const send = file => {{
  const reader = new FileReader();
  reader.onloadend = () => {{
    box.value = [file.size, (reader.result || '').split(',')[1] || '', file.name].join(' ');
    box.dispatchEvent(new Event('input', {{bubbles: true}}));
  }};
  reader.readAsDataURL(file.slice(0, file.size > {MAX_BYTES} ? 0 : file.size));
}};
source.querySelector('input').onchange = ({{target}}) => {{
  if (target.files.length) send(target.files[0]);
  target.value = '';
}};
source.onpaste = event => {{
  const text = event.clipboardData.getData('text');
  if (text.length > {LONG_PASTE}) {{ event.preventDefault(); send(new File([text], 'Long paste')) }}
}};
"""
_CHOOSER = (
    f'<style onload="{escape(_SCRIPT)}"></style><input type="file" hidden>'
    '<button class="jupyter-button" onclick="this.previousSibling.click()">Upload a file</button>'
    f" up to {MAX_BYTES / 1e6:g} MB, gzipped or not"
)


class Upload(NamedTuple):
    """A file from the browser. `content` is empty if `size` is over the limit."""

    name: str
    size: int
    content: bytes


class Given(NamedTuple):
    """What is in a text box, and the file that is used in its place, if any."""

    text: str
    file: Upload | None = None


class Source(widgets.Box):
    """A control that takes pasted text or an uploaded file. A file leaves the text as it was."""

    value = traitlets.Any()

    def __init__(self, what: str, text: str) -> None:
        self.box = widgets.Textarea(text, rows=5, placeholder=f"Paste {what}", tooltip=f"Paste {what}")
        self.inbox = widgets.Textarea(layout={"display": "none"}).add_class("pssm-inbox")
        self.label, self._invitation = widgets.HTML(), f"Paste {what}, or"
        self.back_button = widgets.Button(description="Use the text box again")
        side = widgets.VBox([self.label, widgets.HTML(_CHOOSER), self.back_button])
        super().__init__([self.box, side, self.inbox])
        self.add_class("pssm-source")
        self.value = Given(text)
        self.box.observe(lambda _: self._change(text=self.box.value), "value")
        self.inbox.observe(self._receive, "value")
        self.back_button.on_click(lambda _: self._change(file=None))

    def _change(self, **parts: Any) -> None:
        self.value = self.value._replace(**parts)

    def _receive(self, change: Any) -> None:
        if change.new:
            size, content, name = change.new.split(" ", 2)
            self.inbox.value = ""
            self._change(file=Upload(name, int(size), b64decode(content)))

    @traitlets.observe("value")
    def _show(self, change: Any) -> None:
        text, file = change.new
        self.box.value, self.box.disabled = text, bool(file)
        self.label.value = f"Using <b>{escape(file.name[:80])}</b>" if file else self._invitation
        self.back_button.layout.display = None if file else "none"


def _read(given: Given, reader: Callable[[Path], Any], name: str) -> Any:
    """What `reader` makes of the file or text. Its errors start with the name that the user knows."""
    label, size, content = given.file or (
        "The text box",
        len(text := given.text.encode("utf-8", "replace")),
        text,
    )
    if size > MAX_BYTES:
        raise ValueError(
            f"{label[:80]} has {size:,} bytes, over the limit of {MAX_BYTES / 1e6:g} MB. Put the file beside this "
            f'notebook, and write pt.read_{name}("its name") in a cell.'
        )
    if not given.file and not content.strip():
        raise ValueError("The text box is empty. Paste something into it, or upload a file.")
    with TemporaryDirectory() as folder:
        path = Path(folder, name)
        path.write_bytes(content)
        try:
            return reader(path)
        except ValueError as error:
            where = label[:80] if str(error).startswith(name) else ""
            raise ValueError(where + str(error).removeprefix(name)) from None


def _motifs_or_sites(path: Path) -> list[Matrix]:
    try:
        return read_motifs(path)
    except ValueError as error:
        if not any(reader in str(error) for reader in ("read_sequences", "read_alignment")):
            raise
    return [Counts.from_sites(read_alignment(path), name=path.name)]


def motifs_in(given: Given) -> tuple[list[Matrix], str]:
    """The matrices of a motif file, or the counts of aligned sites; and any warning from reading them."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        motifs = _read(given, _motifs_or_sites, "motifs")
    stem = given.file.name.partition(".")[0] if given.file else "motif"
    named = [replace(motif, name=stem) if motif.name == "motifs" else motif for motif in motifs]
    return named, " ".join(str(w.message) for w in caught if w.category is UserWarning)


def sequences_in(given: Given) -> dict[str, str]:
    """Each sequence under its name."""
    sequences = _read(given, read_sequences, "sequences")
    if (letters := sum(map(len, sequences.values()))) > MAX_LETTERS:
        raise ValueError(
            f"The sequences have {letters:,} letters, over the limit of {MAX_LETTERS:,}. Put the file beside "
            'this notebook, and write pt.read_sequences("its name") in a cell.'
        )
    return sequences


def written(writer: Callable[[Any, Path], None], content: Any, name: str) -> bytes:
    """The bytes that `writer` saves as a file of that name."""
    with TemporaryDirectory() as folder:
        writer(content, Path(folder, name))
        return Path(folder, name).read_bytes()


def link(label: str, name: str, content: bytes) -> str:
    """A link that hands `content` to the browser to save."""
    address = f"data:application/octet-stream;base64,{b64encode(content).decode()}"
    return f'<a download="{escape(name)}" href="{address}">{escape(label)}</a>'


def _text(text: str, most: int = 24) -> str:
    return escape(text if len(text) <= most else text[: most - 1] + "…")


def _scrolling(html: str, height: int) -> str:
    return f'<div style="overflow:auto;max-height:{height}px;white-space:nowrap;font-size:0.9em">{html}</div>'


def _logo(matrix: Counts | Probabilities, room: int = 830) -> str:
    return matrix.logo().svg((min(70 + 34 * matrix.width, room), 110))


def _sites(sites: pd.DataFrame, **figures: str) -> str:
    """The best rows, numbered from 1. `figures` maps further columns to their formats."""
    rows = [
        [_text(row["sequence"], 14), row["start"] + 1, row["strand"], number(row["score"], 1)]
        + [format(row[column], form) for column, form in figures.items()]
        + [f'<span style="font-family:monospace">{_text(row["site"])}</span>']
        for row in sites.nlargest(_ROWS, "score").to_dict("records")
    ]
    header = ["sequence", "from", "strand", "score", *(name.replace("_", "-") for name in figures), "site"]
    return _scrolling(grid(header, rows), 170)


def motif_picture(motif: Matrix, warning: str) -> str:
    """The matrix as it was read."""
    n_sites = getattr(motif, "n_sites", None)
    facts = f"<b>{_text(motif.name, 50)}</b>: {motif.alphabet}, {motif.width} positions"
    facts += "" if n_sites is None else f", N = {n_sites.max():,.0f}"
    logo = _logo(motif) if isinstance(motif, Counts | Probabilities) else ""
    return lines(f"{facts}. {_text(warning, 120)}", logo, _scrolling(motif.table().html(), 130))


def smooth_picture(smooth: Probabilities | Scores) -> str:
    """The smoothed logo over its scores."""
    if isinstance(smooth, Scores):
        note = "This file holds scores, not counts. They cannot be smoothed, and are used as they stand."
        return lines(note, _scrolling(smooth.table().html(), 260))
    facts = f"Consensus <b>{_text(smooth.iupac_consensus, 50)}</b>, {smooth.information().sum():.2f} bits"
    return lines(facts, _logo(smooth), _scrolling(smooth.log_odds().table(1).html(), 150))


def sequences_picture(sequences: dict[str, str], alphabet: Alphabet) -> str:
    """The first few sequences, to show that they were read as meant."""
    count, letters = len(sequences), sum(map(len, sequences.values()))
    rows = [
        [_text(name, 30), f"{len(text):,}", f'<span style="font-family:monospace">{_text(text, 50)}</span>']
        for _, (name, text) in zip(range(_ROWS), sequences.items())
    ]
    title = f"{count:,} {alphabet} sequence{'s' * (count > 1)}, {letters:,} letters in all"
    return panel(title, grid(["name", "length", "begins"], rows))


def hits_picture(hits: pd.DataFrame, scores: Scores, longest: int) -> str:
    """The best hits, and where all of them start."""
    tally = f"{len(hits):,} hit{'s' * (len(hits) != 1)} of {_text(scores.name, 40)}"
    expected = hits.attrs["expected"]
    chance = f"{expected:,.0f}" if expected >= 10 else f"{expected:.2g}"
    summary = f"<b>{tally}</b>. Chance would give {chance} in {hits.attrs['tests']:,} tests."
    if hits.empty:
        return summary
    heights, edges = np.histogram(hits["start"], min(20, longest), (0, longest))
    per, unit = (1e6, " (millions)") if longest > 1e6 else (1e3, " (thousands)") if longest > 5e3 else (1, "")
    chart = Chart(
        "A histogram of where the hits start",
        (0, longest / per),
        (0, max(heights.max(), 4)),
        size=(250, 170),
        x_label=f"position{unit}",
        y_label="hits",
    )
    chart.boxes((edges[:-1] / per, edges[1:] / per), (0, heights))
    best = panel("The best hits", _sites(hits, p_value=".1e", q_value=".2g"), width=39)
    note = (
        f"Scores are in {scores.unit or 'your units'}. Positions count from 1 here and in TSV, from 0 in BED."
    )
    return lines(summary, best + panel("", chart.svg()), note)


def discovery_picture(found: Motifs, control: Motifs) -> str:
    """The motif found, beside what the same search finds in shuffled sequences."""
    top = np.log2(1 / found[0].windows.background.min())
    logos = "".join(
        panel(
            f"{title}: {len(block)} sites, total score {motifs.total_score:.0f} nats",
            block.logo().svg((390, 110), top) if len(block) else "No motif.",
            width=28,
        )
        for title, motifs in [("Your sequences", found), ("Shuffled", control)]
        for block in motifs.blocks
    )
    return lines(logos, _sites(found.sites) if len(found[0]) else "")


def motif_links(counts: Matrix, smooth: Probabilities | Scores) -> list[str]:
    """JASPAR for the counts before smoothing, and MEME and a logo for the probabilities after."""
    if not isinstance(counts, Counts) or isinstance(smooth, Scores):
        return []
    return [
        link("raw counts (JASPAR)", "motif.jaspar", written(write_motifs, counts, "motif.jaspar")),
        link("smoothed probabilities (MEME)", "motif.meme", written(write_motifs, smooth, "motif.meme")),
        link("logo (SVG)", "logo.svg", smooth.logo().svg().encode()),
    ]


def table_links(table: pd.DataFrame, what: str) -> list[str]:
    """Hits or sites as BED and as FIMO's table."""
    names = {kind: f"{what}.{kind.lower()}" for kind in ("BED", "TSV")}
    return [link(f"{what} ({kind})", name, written(write_hits, table, name)) for kind, name in names.items()]
