"""Files as text, gzipped or not, and errors that name the file and the line."""

import gzip
import io
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import TypeAlias

File: TypeAlias = str | PathLike[str]

CHUNK = 1 << 20
ANY_GZIP_MAY_HOLD = 300_000_000  # beyond this, at most 20 times its own size; real genomes give about 4
COMMENT = re.compile(r"\s*#(?!N/A|[A-Z/0]+[!?])")  # a spreadsheet's #N/A or #DIV/0! is a damaged cell


class BadFile(ValueError):
    """What is wrong, and on which line. `naming` adds the file."""

    def __init__(self, line: int | None, cause: str) -> None:
        super().__init__(f", line {line}: {cause}" if line else f": {cause}")


@contextmanager
def naming(path: File) -> Iterator[None]:
    try:
        yield
    except BadFile as error:
        raise ValueError(f"{Path(path).name}{error}") from None


def chunks(path: File, limit: int) -> Iterator[tuple[int, str]]:
    """Pieces of text of about a megabyte, with their first lines' numbers. Only longer lines are cut."""
    if isinstance(path, str) and ("\n" in path or len(Path(path).name) > 255):
        raise ValueError(f"Expected the name of a file, not the text {path[:30]!r}. Save the text first.")
    size, line, seen = Path(path).stat().st_size, 1, 0
    limit = min(limit, max(ANY_GZIP_MAY_HOLD, 20 * size))
    with Path(path).open("rb") as raw:
        stream = gzip.open(raw) if raw.peek(2).startswith(b"\x1f\x8b") else raw  # noqa: SIM115
        with io.TextIOWrapper(stream, "utf-8", "replace") as handle:
            while True:
                try:
                    text = handle.read(CHUNK) + handle.readline(CHUNK)
                except (EOFError, gzip.BadGzipFile, zlib.error):
                    raise BadFile(None, "the gzip data is truncated or damaged. Fetch it again.") from None
                if not text:
                    return
                seen += len(text)
                if max(size, seen) > limit:
                    raise BadFile(None, f"it holds over {limit / 1e6:,.0f} MB of text, the limit. Split it.")
                if "\0" in text or "\ufffd" in text:
                    raise _not_text(line, text)
                yield line, text.replace("\ufeff", "")  # each of several joined files may have this mark
                line += text.count("\n")


def _not_text(line: int, text: str) -> BadFile:
    if text.startswith("PK\3\4"):
        return BadFile(None, "this is a zip archive, such as an .xlsx workbook. Save it as CSV or text.")
    before = text.replace("\0", "\ufffd").partition("\ufffd")[0]
    return BadFile(
        line + before.count("\n"),
        "this is not UTF-8 text, but UTF-16, an older encoding or binary data. Save it as UTF-8.",
    )


def filled_lines(pieces: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """The number and text of each line that is not blank, with a line that `chunks` cut made whole."""
    cut: list[str] = []
    number = 0
    for first, text in pieces:
        *lines, last = text.split("\n")
        if lines:
            lines[0] = "".join([*cut, lines[0]])
            cut.clear()
        cut.append(last)
        number = first + len(lines)
        if any(lines):
            yield from ((n, line) for n, line in enumerate(lines, first) if line and not line.isspace())
    if (line := "".join(cut)).strip():
        yield number, line
