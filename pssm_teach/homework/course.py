"""Setting up an nbgrader course, and exporting its marks. docs/grading.md describes the folder."""

import csv
import json
import os
import secrets
import sysconfig
from pathlib import Path
from typing import Any

from ..progress import progress_bar
from .marking import EXAMPLE
from .personal import ASSIGNMENTS, draw_key
from .roster import plain_id, read_roster

SOURCE = Path(__file__).parent / "source"

_CONFIG = r'''"""nbgrader's settings for this course. Run nbgrader in this folder."""

from pssm_teach.homework.course import export_plugin

c = get_config()
c.CourseDirectory.course_id = "pssm"

# zip_collect takes files called ID_hw1.ipynb or ID/hw1.ipynb, with anything after the hw1.
c.FileNameCollectorPlugin.named_regexp = r".*[/\\](?P<student_id>[^/\\]+)[_/\\](?P<file_id>hw\d+)[^/\\]*$"

# An id that is not on the roster has no key: report it rather than give it no marks.
c.Autograde.create_student = False

# Interrupt a cell after this many seconds, and go on to the next.
c.Execute.timeout = 60
c.Execute.raise_on_iopub_timeout = False

# nbgrader would give no marks to a correct answer that prints a warning.
c.IgnorePattern.enabled = True
c.IgnorePattern.pattern = ".*"

c.ExportApp.plugin_class = export_plugin()
'''


def _add(path: Path, text: str, mode: int = 0o666) -> None:
    """Write a file, whole or not at all, unless it exists."""
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f"{path.name}.part")
        draft.touch(mode)
        draft.write_bytes(text.encode())
        draft.replace(path)


def _issue(folder: Path, student: str, secret: str) -> None:
    """A student's keys and data. A key that exists is the record of what they were given."""
    for assignment in ASSIGNMENTS:
        key_file = folder / "keys" / assignment / f"{student}.json"
        key = (
            json.loads(key_file.read_bytes()) if key_file.exists() else draw_key(secret, assignment, student)
        )
        source, release = (
            folder / step / assignment / "data" / key_file.name for step in ("source", "release")
        )
        if source.exists() and json.loads(source.read_bytes()) != key["data"]:
            raise ValueError(
                f"{source} does not match its key. Restore it, keys and secret.txt from a backup."
            )
        _add(key_file, json.dumps(key, indent=1), 0o600)
        for path in (source, release) if release.parent.is_dir() else (source,):
            _add(path, json.dumps(key["data"], indent=1))


def set_up(folder: Path, roster: Path | None = None) -> list[str]:
    """Add whatever the course in `folder` lacks, and change nothing else. Returns the new students' ids."""
    listed = read_roster(roster) if roster else {}
    from nbgrader.api import Gradebook

    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file. Choose a folder for the course.")
    if (folder / "nbgrader_config.py").exists() and not any(
        (folder / n).exists() for n in ("secret.txt", "keys")
    ):
        raise ValueError(f"{folder} holds another nbgrader course. Choose a new folder.")
    _add(folder / "secret.txt", secrets.token_hex(32) + "\n", 0o600)
    if len(secret := (folder / "secret.txt").read_text("utf-8-sig").strip()) < 16:
        raise ValueError(f"{folder / 'secret.txt'} needs at least 16 characters. Restore it or delete it.")
    _add(folder / "nbgrader_config.py", _CONFIG)
    for name in ASSIGNMENTS:
        _add(folder / "source" / name / f"{name}.ipynb", (SOURCE / f"{name}.ipynb").read_text("utf-8"))

    # nbgrader runs its `alembic` to make a gradebook, and this environment may not be activated.
    os.environ["PATH"] = os.pathsep.join([*os.get_exec_path(), sysconfig.get_path("scripts")])
    with Gradebook(f"sqlite:///{folder.resolve() / 'gradebook.db'}", "pssm") as gradebook:
        enrolled = [student.id for student in gradebook.students]
        spelling = {plain_id(student): student for student in [EXAMPLE, *enrolled]}
        for student in listed:
            if (known := spelling.get(plain_id(student), student)) != student:
                raise ValueError(
                    f"The roster has {student}, but the course has {known}. Spell the id as before."
                )
        listed = listed or ({} if enrolled else {EXAMPLE: {"first_name": "Example", "last_name": "Student"}})
        new = [student for student in listed if student not in enrolled]
        _issue(folder, EXAMPLE, secret)
        with progress_bar(len(enrolled + new), "Personal data", "student", shown=len(new) > 20) as bar:
            for student in enrolled + new:
                _issue(folder, student, secret)
                if student in new:
                    gradebook.add_student(student, **listed[student])
                bar.update()
    return new


def _as_text(cell: str | None) -> str:
    """A spreadsheet would run a cell that starts like a formula; an apostrophe stops it."""
    return f"'{cell}" if cell and cell.lstrip().startswith(tuple("=+-@")) else cell or ""


def export_plugin() -> type:
    """What `nbgrader export` uses. Its own writer quotes nothing, so "Lee, Jr" would shift every mark."""
    from nbgrader.plugins import ExportPlugin

    class Marks(ExportPlugin):
        def export(self, gradebook: Any) -> None:
            names = [one.name for one in gradebook.assignments if one.name in (self.assignment or [one.name])]
            fields, wanted = ["id", "last_name", "first_name", "email"], list(map(str, self.student))
            with Path(self.to or "grades.csv").open("w", encoding="utf-8-sig", newline="") as file:
                table = csv.writer(file)
                table.writerow([*fields, *names, "still_to_mark"])
                students = [one for one in gradebook.students if one.id in (wanted or [one.id])]
                for student in sorted(students, key=lambda one: one.id):
                    work = [one for one in student.submissions if one.name in names]
                    marks = {one.name: f"{max(0, one.score - one.late_submission_penalty):g}" for one in work}
                    waiting = " ".join(sorted(one.name for one in work if one.needs_manual_grade))
                    details = [_as_text(getattr(student, field)) for field in fields]
                    table.writerow([*details, *map(marks.get, names), waiting])

    return Marks
