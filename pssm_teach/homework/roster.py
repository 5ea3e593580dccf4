"""A class list, as a spreadsheet saves it."""

import csv
import io
import re
from pathlib import Path

from ..files.text import BadFile, chunks, naming

_HEADINGS = {
    "id": "id|(student|user|login)(id|number|no)|idnumber|username|login",
    "first_name": "(first|given|fore)names?",
    "last_name": "(last|family|sur)name",
    "name": "(student|full)?name|student",
    "email": "email(address)?",
}
_FOLDER_NAME = re.compile(r"(?!(con|prn|aux|nul|com\d|lpt\d)(\.|$))[a-z0-9][\w.@-]{0,63}(?<!\.)", re.A | re.I)


def plain_id(student: str) -> str:
    """An id without what spreadsheets and file systems lose: letter case and leading zeros."""
    return student.strip().lower().lstrip("0")


def _columns(heading: list[str], field: str) -> list[int]:
    words = [re.sub(r"[\W_]", "", cell.lower()) for cell in heading]
    exact = [n for n, word in enumerate(words) if word == field]
    return exact or [n for n, word in enumerate(words) if re.fullmatch(_HEADINGS[field], word)]


def _table(text: str) -> list[tuple[int, list[str]]]:
    """Line numbers and cells from the heading on, split by the separator that gives it most columns."""
    tables = []
    for separator in ",;\t|":
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        try:
            rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
        except csv.Error:
            raise BadFile(reader.line_num, "a cell runs on and on. Look for a stray quote.") from None
        start = next((n for n, (_, row) in enumerate(rows) if _columns(row, "id")), None)
        if start is not None:
            tables.append([(line, row) for line, row in rows[start:] if any(row)])
    if not tables:
        raise BadFile(None, "no column is headed id. Give the column of students' ids that heading.")
    return max(tables, key=lambda rows: len(rows[0][1]))


def read_roster(path: Path) -> dict[str, dict[str, str]]:
    """Each student's id, with their first_name, last_name and email where the roster gives them."""
    with naming(path):
        (first_line, heading), *rows = _table("".join(text for _, text in chunks(path, 1_000_000)))
        if len(ids := [heading[n] for n in _columns(heading, "id")]) > 1:
            raise BadFile(first_line, f"{' and '.join(ids)} could each be the id. Head only one of them id.")
        columns = {field: found[0] for field in _HEADINGS if (found := _columns(heading, field))}
        students, lines = {}, dict[str, int]()
        for line, row in rows:
            if row == heading or row[0].startswith("#") and not any(row[1:]):
                continue
            if any(row[len(heading) :]) or any("\n" in row[n] for n in columns.values() if n < len(row)):
                raise BadFile(line, "the cells do not fit the headings. Check its separators and quotes.")
            details = {field: row[n] for field, n in columns.items() if n < len(row) and row[n]}
            student = details.pop("id", "")
            if not _FOLDER_NAME.fullmatch(student):
                raise BadFile(
                    line,
                    f"{student!r:.80} cannot be an id, which names a folder. Use 1 to 64 letters, digits and "
                    ". _ @ -, starting with a letter or digit. In a spreadsheet, format the column as text.",
                )
            if (earlier := lines.setdefault(plain_id(student), line)) != line:
                raise BadFile(
                    line, f"the id {student} repeats that of line {earlier}. List each student once."
                )
            if "name" in details:
                details.setdefault("last_name", details.pop("name"))
            students[student] = details
        if not students:
            raise BadFile(None, "there are no students under the heading. Give one row for each.")
    return students
