"""What a user pastes or uploads. Files pass through a temporary folder, never the student's own."""

from __future__ import annotations

import re
import warnings
from base64 import b64decode
from collections.abc import Callable
from dataclasses import replace
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import ipywidgets as widgets
import traitlets

from ...files.alignments import read_alignment
from ...files.motifs import read_motifs
from ...files.sequences import read_sequences
from ...matrices import Counts, Matrix

MAX_BYTES = 5_000_000
"""In base64 this still fits in one of Jupyter's websocket messages, which may hold 10 MiB."""
MAX_LETTERS = 20_000_000
_UNALIGNED = "Sites must be equally long. Unaligned sequences go in step 3."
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
    text = given.text.encode("utf-8", "replace")
    label, size, content = given.file or Upload("The text box", len(text), text)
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
            cause = re.sub(
                r"The file is truncated or not aligned.*", _UNALIGNED, str(error).removeprefix(name)
            )
            raise ValueError(where + cause) from None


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
