"""A modal dialog: nothing else takes input until it is answered."""

from wsbe import Button, Column, Desktop, KeyDown, Label, ListView, Row, Window, stretched

WIDTH, HEIGHT = 340, 250


class Chooser(Column):
    """Lists the windows. Its main button is disabled until one is picked."""

    def __init__(self, dialog: Window, windows: list[Window]) -> None:
        self.dialog, self.windows = dialog, windows
        self.list = ListView(
            [each.name for each in windows], self.pick, self.switch, name="windows"
        )
        self.button = Button("Switch", self.switch, primary=True)
        self.button.enabled = False
        buttons = Row(stretched(Label()), Button("Cancel", dialog.close), self.button)
        super().__init__(Label("Switch to which window?"), self.list, buttons, padding=12)

    def pick(self, _: int) -> None:
        self.button.enabled = True

    def switch(self, _: object = None) -> None:
        self.dialog.close()
        if self.list.selected is not None:
            self.windows[self.list.selected].raise_()

    def on_key_down(self, event: KeyDown) -> None:
        if event.key == "escape":
            self.dialog.close()


def open_window(desktop: Desktop, x: int = 0, y: int = 0) -> Window:
    """It opens in the middle of the screen, wherever it is asked to."""
    windows, (x, y) = desktop.windows[::-1], desktop.work_area.center
    x, y = max(0, x - WIDTH // 2), max(0, y - HEIGHT // 2)
    dialog = desktop.create_window(x, y, WIDTH, HEIGHT, title="Dialog", role="modal")
    dialog.add(Chooser(dialog, windows)).list.focus()
    return dialog
