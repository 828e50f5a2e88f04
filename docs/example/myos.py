"""A whole desktop. Try it with `wsbe run --scene myos.py`; myos_callbacks.c is its C half."""

from PIL import Image, ImageDraw

import wsbe
from wsbe import Button, Checkbox, Column, Icon, Label, ListView, Row, TextField, stretched

CHORES = ["Map the framebuffer", "Decode the mouse", "Write a scheduler", "Draw the desktop"]


def badge(color, lines):
    """An icon's picture. The path of a PNG would do as well."""
    image = Image.new("RGBA", (160, 160))
    draw = ImageDraw.Draw(image)
    draw.rounded_rectangle((4, 4, 156, 156), 36, color)
    for y, length in zip((48, 80, 112), lines, strict=True):
        draw.line((36, y, 36 + length, y), "white", 12)
    return wsbe.load_picture(image, (40, 40))


def wallpaper():
    """Only 4 by 3 pixels, which are scaled to the screen."""
    colors = "1B2A55 27407A 3F5FA8 7A6FC0 1F3A68 35629A 6F86C4 C58BB8 1D4E70 3C8CA0 9DB4C0 F0B49A"
    return Image.frombytes("RGB", (4, 3), bytes.fromhex(colors))


def open_chores(desktop, x, y):
    def add_chore(_=None):
        if entry.text:
            chores.items = [*chores.items, entry.text]
            chores.selected, entry.text = len(chores.items) - 1, ""
            remove.enabled = True

    def pick_chore(_):
        remove.enabled = True

    def remove_chore():
        chores.items = [it for row, it in enumerate(chores.items) if row != chores.selected]
        remove.enabled = False

    def show_more():
        wsbe.open_menu(more, 0, more.height + 2, {"About": lambda: open_about(desktop, 90, 90)})

    window = desktop.create_window(x, y, 330, 270, title="Chores")
    entry = TextField(on_submit=add_chore, placeholder="What is left to do?", name="entry")
    chores = ListView(CHORES, pick_chore, name="chores")
    remove, more = Button("Remove", remove_chore), Button("More", show_more)
    remove.enabled = False
    top = Row(stretched(entry), Button("Add", add_chore, primary=True))
    bottom = Row(remove, more, stretched(Label()), Button("Close", window.close))
    window.add(Column(top, chores, bottom, padding=10))
    entry.focus()
    return window


def open_settings(desktop, x, y):
    def lock(checked):
        drivers.enabled = not checked

    window = desktop.create_window(x, y, 270, 220, title="Settings")
    names = "Serial port", "PS/2 mouse", "Keyboard", "ATA disk", "Real-time clock", "Speaker"
    drivers = Column(*(Checkbox(name, len(name) > 8) for name in names), gap=4, name="drivers")
    volume = Row(Label("Volume"), stretched(wsbe.Slider(60, 0, 100, name="volume")))
    settings = Column(volume, Checkbox("Lock the drivers", on_change=lock), drivers, padding=10)
    window.add(wsbe.ScrollView(settings))
    return window


def open_about(desktop, x, y):
    window = desktop.create_window(x, y, 300, 170, title="About", resizable=False)
    heading = Row(wsbe.Picture(badge("#8E5BD9", (88, 88, 88))), Label("MyOS", size=22, bold=True))
    text = "This desktop was designed in Python. What you see now is the C that it was exported as."
    window.add(Column(heading, stretched(Label(text, wrap=True)), padding=12))
    return window


def ask_to_shut_down(desktop, x, y):
    def shut_down():
        for window in desktop.windows:
            if window.visible:
                window.close()

    buttons = {"Cancel": None, "Shut down": shut_down}
    return wsbe.open_dialog(desktop, "Shut down", "Close the windows on the screen?", buttons)


def build(desktop):
    def time_of_day():
        return 9 * 3600 + 41 * 60

    desktop.set_background(0x1B2A55, wallpaper(), fit="scale")
    system = {"Settings": open_settings, "Drivers": None, "About": open_about}
    items = {"Chores": open_chores, "System": system, "-": None, "Shut down…": ask_to_shut_down}
    wsbe.Taskbar(desktop, items, label="MyOS", clock=time_of_day)

    icons = Column(
        Icon("Chores", badge("#E8833A", (88, 64, 40)), lambda: open_chores(desktop, 120, 60)),
        Icon("Settings", badge("#2FA37A", (40, 88, 64)), lambda: open_settings(desktop, 160, 90)),
        padding=8,
    )
    desktop.create_window(0, 0, 96, 180, role="desktop", alpha=True).add(icons)
    open_settings(desktop, 350, 180)
    open_chores(desktop, 110, 30)
