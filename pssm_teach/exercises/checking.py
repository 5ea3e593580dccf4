"""How an answer is compared with the right one, and with the mistakes that students often make."""

from __future__ import annotations

import copy
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from html import escape
from typing import Any, Literal

import numpy as np

from ..matrices import Matrix

_LOOKS = {
    "correct": ("✓ Correct.", "#009E73"),
    "wrong": ("✗ Not yet.", "#D55E00"),
    "untouched": ("○ Not attempted.", "#8A8A8A"),
}


@dataclass(frozen=True, repr=False)
class Verdict:
    """The outcome of a check. Jupyter shows it as a coloured note; `backticks` in the message mark code."""

    status: Literal["correct", "wrong", "untouched"]
    message: str

    def __repr__(self) -> str:
        return f"{_LOOKS[self.status][0]} {self.message}".strip()

    def _repr_html_(self) -> str:
        heading, colour = _LOOKS[self.status]
        message = re.sub("`([^`]+)`", r"<code>\1</code>", escape(self.message))
        style = f"border-left:4px solid {colour};padding:0.3em 0.7em;white-space:pre-wrap"
        return f'<div class="mathjax_ignore" style="{style}"><b>{heading}</b> {message}</div>'


_UNTOUCHED = Verdict("untouched", "Replace `...` with your answer, then run this cell again.")


def _plain(value: Any) -> Any:
    """Arrays, matrices, tables and tuples as lists of ordinary Python values."""
    if isinstance(value, Matrix):
        value = value.values
    if hasattr(value, "__array__"):
        value = np.asarray(value).tolist()
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    return [_plain(item) for item in value] if isinstance(value, list | tuple | range) else value


def _same(given: Any, expected: Any, tolerance: float) -> bool:
    if isinstance(expected, list):
        alike = isinstance(given, list) and len(given) == len(expected)
        return alike and all(_same(a, b, tolerance) for a, b in zip(given, expected))
    if isinstance(expected, dict):
        alike = isinstance(given, dict) and given.keys() == expected.keys()
        return alike and all(_same(given[key], expected[key], tolerance) for key in expected)
    if isinstance(expected, str):
        return isinstance(given, str) and given.strip().upper() == expected.upper()
    if isinstance(expected, int | float):
        return isinstance(given, int | float) and (given == expected or abs(given - expected) <= tolerance)
    return bool(given == expected)


def _blank(value: Any) -> bool:
    if isinstance(value, list | dict):
        return bool(value) and all(map(_blank, value.values() if isinstance(value, dict) else value))
    return value is ...


def _each(change: Callable[[Any], Any], value: Any) -> Any:
    """`value` with every number in it changed."""
    if isinstance(value, list):
        return [_each(change, item) for item in value]
    return change(value) if isinstance(value, int | float) and np.isfinite(value) else value


def _show(value: Any) -> str:
    if isinstance(value, Matrix):
        return f"<matrix with consensus {value.consensus}>"
    text = re.sub(r"-?\d+\.\d{6,}(e-?\d+)?", lambda long: f"{float(long[0]):.6g}", repr(_plain(value)))
    text = text.replace("Ellipsis", "...")
    return text if len(text) <= 240 else text[:240] + " …"


@dataclass(frozen=True)
class Value:
    """An exercise whose answer is a number, a word, or a list or dict of them.

    `mistakes` maps what to tell the student to the wrong answer that calls for it. `why` follows a right
    answer and `nudge` any other wrong one. Neither gives the answer away.
    """

    right: Any
    mistakes: Mapping[str, Any] = field(default_factory=dict)
    why: str = ""
    nudge: str = "Open the hint and try again."
    tolerance: float = 0.006  # enough for an answer rounded to two decimals

    def judge(self, answer: Any) -> Verdict:
        given = _plain(answer)
        if _blank(given):
            return _UNTOUCHED
        if _same(given, _plain(self.right), self.tolerance):
            return Verdict("correct", self.why)
        for message, wrong in self.mistakes.items():
            if _same(given, _plain(wrong), self.tolerance):
                return Verdict("wrong", message)
        return Verdict("wrong", f"You gave `{_show(answer)}`. {self._slip(answer) or self.nudge}")

    def _slip(self, answer: Any) -> str:
        """What to say of a slip that could happen in any exercise, if this is one."""
        given, right = _plain(answer), _plain(self.right)
        parts, wanted = (value if isinstance(value, list) else [value] for value in (given, right))
        if isinstance(wanted[0], str):
            return ""
        if any(part is ... for part in parts):
            return "Replace the remaining `...` too."
        if any(isinstance(part, str) for part in parts):
            return "Leave out the quotation marks."
        if isinstance(right, float) and isinstance(given, list):
            return "Give just one number."
        if _same(_each(lambda x: -x, given), right, self.tolerance):
            return "Check the sign."
        if isinstance(right, float) and _same(
            given, right, min(0.2 * abs(right), 10 * self.tolerance + 0.02 * abs(right))
        ):
            return "That is close. Give more digits, and do not round along the way."
        return ""


def choice(right: str, why: str, **wrong: str) -> Value:
    """A multiple-choice question: the right letter and why, then what to say to each wrong letter."""
    letters = ", ".join(f'`"{letter}"`' for letter in sorted([right, *wrong]))
    return Value(
        right, {message: letter for letter, message in wrong.items()}, why, f"Give one of {letters}."
    )


@dataclass(frozen=True)
class Function:
    """An exercise whose answer is a function. It must agree with `right` on every one of `cases`.

    Each case is a tuple of arguments; put the smallest first, since the first that fails is shown.
    `mistakes` maps what to tell the student to a function that makes that mistake.
    """

    right: Callable[..., Any]
    cases: Sequence[tuple[Any, ...]]
    mistakes: Mapping[str, Any] = field(default_factory=dict)
    why: str = ""
    tolerance: float = 1e-6

    def _results(self, function: Callable[..., Any]) -> list[Any]:
        results = []
        for case in self.cases:
            try:
                with np.errstate(all="ignore"):
                    results.append(_plain(function(*copy.deepcopy(case))))
            except Exception as error:
                results.append(_Raised(type(error).__name__, str(error)))
        return results

    def judge(self, answer: Any) -> Verdict:
        if answer is ...:
            return _UNTOUCHED
        if not callable(answer):
            return Verdict("wrong", "Give `check` the function itself: its name, with no brackets after it.")
        given, expected = self._results(answer), self._results(self.right)
        if _blank(given):
            return _UNTOUCHED
        if all(result is None for result in given):
            return Verdict("wrong", "Your function returns nothing. End it with `return` and the result.")
        failed = [
            trial for trial in zip(self.cases, given, expected) if not _same(*trial[1:], self.tolerance)
        ]
        if not failed:
            return Verdict("correct", self.why)
        for message, mistake in self.mistakes.items():
            if _same(given, self._results(mistake), self.tolerance):
                return Verdict("wrong", message)
        if any(given == _each(partial(round, ndigits=digits), expected) for digits in range(6)):
            return Verdict(
                "wrong", "Right, but rounded. Return the full number, and round only when you print."
            )
        case, result, wanted = failed[0]
        call = f"{getattr(answer, '__name__', 'function')}({', '.join(map(_show, case))})"
        outcome = (
            f"stops with `{result.kind}: {result.text}`"
            if isinstance(result, _Raised)
            else f"gives `{_show(result)}`"
        )
        return Verdict("wrong", f"`{call}`\nshould give `{_show(wanted)}`\nbut yours {outcome}")


@dataclass(frozen=True)
class _Raised:
    """An exception in place of a result. Two are alike if they are of one kind."""

    kind: str
    text: str = field(compare=False)
