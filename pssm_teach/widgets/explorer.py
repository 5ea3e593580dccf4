"""The frame around every explorer: controls above, a picture below, and a reset button."""

from __future__ import annotations

from collections.abc import Callable
from html import escape
from pathlib import Path
from typing import Any

import ipywidgets as widgets

from ..drawing.chart import as_images

_STYLE = f"<style>{Path(__file__).with_name('explorer.css').read_text(encoding='utf-8')}</style>"


class ControlError(ValueError):
    """A problem that belongs beside the named control, whichever control was moved last."""

    def __init__(self, control: str, message: str) -> None:
        super().__init__(message)
        self.control = control


class Explorer:
    """Redraws `view(**values of the controls)`, which returns HTML, whenever a control changes.

    A ValueError from the view is shown beside the control that caused it, over the last good picture.
    """

    def __init__(self, title: str, view: Callable[..., str], **controls: Any) -> None:
        self.title, self.view, self.controls = title, view, controls
        self.picture = widgets.HTML().add_class("pssm-picture")
        self.messages = {name: widgets.HTML().add_class("pssm-message") for name in controls}
        self.reset_button = widgets.Button(description="Reset", tooltip="Put every control back")
        self._first, self._drawn = self.values, self.values
        self._paused = False
        self.picture.value = view(**self._first)

        row = []
        for name, control in controls.items():
            control.add_class(f"pssm-control-{name}")
            control.observe(lambda _, name=name: self._redraw(name), "value")
            row += [control, self.messages[name]]
        self.reset_button.on_click(lambda _: self.reset())
        bar = widgets.Box([*row, self.reset_button.add_class("pssm-reset")]).add_class("pssm-controls")
        style = widgets.HTML(_STYLE, layout={"display": "none"})
        self.widget = widgets.VBox([style, bar, self.picture]).add_class("pssm-explorer")

    @property
    def values(self) -> dict[str, Any]:
        """The present value of each control."""
        return {name: control.value for name, control in self.controls.items()}

    def set(self, **values: Any) -> None:
        """Move controls from code, drawing once."""
        self._paused = True
        try:
            for name, value in values.items():
                self.controls[name].value = value
        finally:
            self._paused = False
        self._redraw(next(iter(values)))

    def reset(self) -> None:
        """Put every control back."""
        self.set(**self._first)

    def _redraw(self, changed: str) -> None:
        if self._paused:
            return
        values, problem = self.values, ""
        try:
            self.picture.value = self.view(**values)
            self._drawn = values
            self.picture.remove_class("pssm-stale")
        except ValueError as error:
            problem = f'<span role="alert">{escape(str(error))}</span>'
            # Moving a slider while some text is still wrong does not make the slider the culprit.
            blamed = (n for n, note in self.messages.items() if note.value and values[n] != self._drawn[n])
            changed = error.control if isinstance(error, ControlError) else next(blamed, changed)
            self.picture.add_class("pssm-stale")
        for name, message in self.messages.items():
            message.value = problem if name == changed else ""

    def __repr__(self) -> str:
        return f"{self.title} explorer"

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        """The live widget, and a still picture for notebooks that have not been run."""
        settings = "; ".join(
            f"{control.description}: {control.options[control.index][0]}"
            for control in self.controls.values()
            if hasattr(control, "options") and control.layout.display != "none"
        )
        note = f"<p><b>A still picture. Run the cells down to here for the controls.</b> <i>{escape(settings)}</i></p>"
        still = f'{note}<div style="font-family:Arial,sans-serif">{as_images(self.picture.value)}</div>'
        return self.widget._repr_mimebundle_(**options) | {"text/html": still, "text/plain": repr(self)}
