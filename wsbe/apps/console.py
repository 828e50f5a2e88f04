"""A console with a few commands, and a menu on the right button."""

from functools import partial

from wsbe import Console, Desktop, MenuItems, MouseButton, MouseDown, Window, open_menu
from wsbe.apps import dialog

MAX_COUNT = 10_000


class Shell(Console):
    def __init__(self, desktop: Desktop) -> None:
        super().__init__(self.run, name="console")
        self.desktop = desktop
        self.write("Type help, or press the right button.\n")

    def run(self, line: str) -> None:
        match line.split():
            case []:
                pass
            case ["help"]:
                self.write("clear, count N, dialog, echo TEXT, exit, help, uptime, windows\n")
            case ["clear"]:
                self.clear()
            case ["count", last] if last.isdecimal() and len(last) <= len(str(MAX_COUNT)):
                self.write("".join(f"{n + 1}\n" for n in range(min(int(last), MAX_COUNT))))
            case ["dialog"]:
                dialog.open_window(self.desktop)
            case ["echo", *words]:
                print(*words, file=self)
            case ["exit"]:
                self.root.remove()
            case ["uptime"]:
                self.write(f"{self.desktop.timers.now:.2f} s\n")
            case ["windows"]:
                for window in self.desktop.windows:
                    print(f"{window.name:<12}", *window.rect, file=self)
            case _:
                self.write(f"{line.strip()}: not understood. Type help.\n")

    def on_mouse_down(self, event: MouseDown) -> None:
        if event.button is MouseButton.RIGHT:
            commands = {name: partial(self.run, name) for name in ("help", "uptime", "windows")}
            items: MenuItems = {
                "Clear": self.clear if self.text else None,
                "Run": commands,
                "Switch to…": partial(self.run, "dialog"),
                "-": None,
                "Close": partial(self.run, "exit"),
            }
            open_menu(self, event.x, event.y, items)


def open_window(desktop: Desktop, x: int, y: int) -> Window:
    window = desktop.create_window(x, y, 480, 300, desktop.theme.CONSOLE, title="Console")
    window.add(Shell(desktop)).focus()
    return window
