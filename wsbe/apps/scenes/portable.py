"""A note, two buttons and a console. The exported `example/portable.c` is the same desktop in C.

It keeps to what that program does, so it has a plain console of its own, and Tab does nothing.
"""

from collections import deque

import wsbe
from wsbe import Button, Desktop, Element, KeyDown, Painter, Rect, Wheel, Window

NOTE = (
    "Drag a title bar to move a window.",
    "Drop it at an edge of the screen to snap it.",
    "Drag an edge or a corner to resize it.",
    "Alt+Tab switches windows, and restores them.",
)
COLUMNS, KEPT_LINES, LINES_A_NOTCH, PADDING = 52, 200, 3, 6
CONTROLS = {"enter": "\n", "kp_enter": "\n", "backspace": "\b"}


class Note(Element):
    def paint(self, painter: Painter) -> None:
        for number, line in enumerate(NOTE):
            painter.without_input().text((16, 12 + 26 * number, self.width - 32, 26), line)


class Echo(Element):
    """Shows what is typed, and scrolls with the wheel."""

    focusable = takes_tab = True
    cursor = wsbe.cursors.TEXT

    def __init__(self) -> None:
        super().__init__(name="console")
        self.lines = deque([""], KEPT_LINES)
        self._lines_back = 0

    def write(self, text: str) -> None:
        for character in text:
            if character == "\b":
                self.lines[-1] = self.lines[-1][:-1]
                continue
            if character == "\n" or len(self.lines[-1]) == COLUMNS:
                self.lines.append("")
            if character != "\n":
                self.lines[-1] += character
        self._lines_back = 0
        self.invalidate()

    def paint(self, painter: Painter) -> None:
        font, ink = self.theme.console_font, self.theme.CONSOLE_TEXT
        painter.fill(self.bounds, self.theme.CONSOLE)
        top = self._top_line(self._lines_back)
        for number in range(top, min(top + self._rows(), len(self.lines))):
            y, text = PADDING + (number - top) * font.height, self.lines[number]
            in_row = painter.within((PADDING, y, self.width - 2 * PADDING, font.height))
            area = Rect(PADDING, y, font.width(text), font.height)
            in_row.text(area, text, ink, font)
            if number == len(self.lines) - 1 and self.focused:
                in_row.fill((area.right, y, 2, font.height), ink)

    def on_wheel(self, event: Wheel) -> None:
        last_top = self._top_line(0)
        back = last_top - self._top_line(self._lines_back) - LINES_A_NOTCH * event.notches
        self._lines_back = min(max(back, 0), last_top)
        self.invalidate()

    def on_key_down(self, event: KeyDown) -> None:
        if self.focused and (text := CONTROLS.get(event.key, event.text)):
            self.write(text)

    def _rows(self) -> int:
        return max(1, (self.height - 2 * PADDING) // self.theme.console_font.height)

    def _top_line(self, back: int) -> int:
        return max(0, len(self.lines) - self._rows() - back)


class Buttons(Element):
    """Stacks its children, each as wide as the window allows."""

    def arrange(self) -> None:
        height, gap = self.theme.CONTROL_HEIGHT, self.theme.GAP
        for number, button in enumerate(self.elements):
            button.place(Rect(16, 16 + number * (height + gap), self.width - 32, height))


def open_window(
    desktop: Desktop, title: str, size: tuple[int, int], percent: tuple[int, int]
) -> Window:
    """With content of a size, so many percent of the way across and down the screen."""
    frame = desktop.make_frame()
    (across, down), (min_width, min_height) = frame.border.size, frame.min_size
    width, height = size[0] + across, size[1] + down
    x = max(0, desktop.width - width) * percent[0] // 100
    y = max(0, desktop.height - height) * percent[1] // 100
    window = desktop.create_window(x, y, width, height, title=title)
    window.min_size = max(160 + across, min_width), max(100 + down, min_height)
    return window


def build(desktop: Desktop) -> None:
    theme, console = desktop.theme, Echo()

    def show_console() -> None:
        window = desktop.window_of(console) if console.dispatcher else None
        if window:
            window.raise_()
        else:
            console.remove()
            open_window(desktop, "Console", (440, 250), (80, 78)).add(console).focus()

    def greet() -> None:
        console.write("Hello from a button.\n")
        buttons.title = "Hello!"

    open_window(desktop, "Welcome", (400, 128), (15, 14)).add(Note())
    size = 220, 32 + 2 * theme.CONTROL_HEIGHT + theme.GAP
    buttons = open_window(desktop, "Buttons", size, (20, 62))
    buttons.on_close_request = buttons.minimize
    column = buttons.add(Buttons())
    for button in (
        Button("Say hello", greet, primary=True),
        Button("Show the console", show_console),
    ):
        column.add(button).focusable = False
    show_console()
    console.write("Type here, and turn the wheel to scroll.\n")
