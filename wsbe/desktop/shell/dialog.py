"""A dialog with a text and a row of buttons."""

from collections.abc import Callable, Mapping

from fakeos.errors import InputError
from fakeos.geometry import Rect
from wsbe.desktop.desktop import Desktop
from wsbe.desktop.window import Window
from wsbe.kernel import drag
from wsbe.ui.widgets.button import Button
from wsbe.ui.widgets.label import Label
from wsbe.ui.widgets.layout import Column, Row, stretched

WIDTH, PADDING = 340, 12
"""The width of a dialog's content, unless its buttons need more, and the room around it."""


class Answer(Button):
    """Closes its dialog first, so that its action may open another."""

    def activate(self) -> None:
        if self.window:
            self.window.close()
        super().activate()


def open_dialog(
    desktop: Desktop,
    title: str,
    text: str,
    buttons: Mapping[str, Callable[[], object] | None] | None = None,
) -> Window:
    """Open a modal window in the middle of the screen, with a text and buttons: OK by default.

    Each button closes it and then calls its action, if it has one. Enter presses the last.
    """
    buttons = {"OK": None} if buttons is None else buttons
    if not isinstance(buttons, Mapping) or not all(map(callable, filter(None, buttons.values()))):
        raise InputError(
            f"buttons {buttons!r}: must be a dict from each text to a function or None"
        )
    answers = [
        Answer(name, action, primary=place == len(buttons))
        for place, (name, action) in enumerate(buttons.items(), start=1)
    ]
    message = stretched(Label(text, wrap=True, name="message"))
    column = Column(message, Row(stretched(Label()), *answers), padding=PADDING)
    column.apply_theme(desktop.theme)
    # The height of the text is known only once it has been laid out at its width.
    width = max(WIDTH, column.natural_size()[0])
    column.place(Rect(0, 0, width, 0))
    column.catch_up()
    across, down = desktop.make_frame().border.size
    height = column.natural_size()[1] + PADDING
    area = drag.centered(desktop.work_area, width + across, height + down)
    dialog = desktop.create_window(*area, title=title, role="modal", resizable=False)
    dialog.add(column)
    return dialog
