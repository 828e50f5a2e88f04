"""What docs/example/myos.py lacks. It has no callback that C would need filled in."""

import os

import numpy as np

import wsbe
from wsbe import Button, Checkbox, Column, Label, ListView, Row, ScrollView, TextField, stretched

EDGE = os.environ.get("TASKBAR_EDGE", "top")


class Blob(wsbe.Element):
    def paint(self, painter):
        painter.circle(12, 12, 11, 0xE5484D, 0.8)


def open_long(desktop, x, y):
    window = desktop.create_window(x, y, 220, 200, 0xFFF2CC, title="Ten thousand rows")
    rows = ListView([f"Row {n} " + "long " * (n % 9) for n in range(10_000)], name="rows")
    rows.selected = 5000
    window.add(rows)
    window.on_close_request = window.minimize
    return window


def open_form(desktop, x, y):
    window = desktop.create_window(x, y, 300, 260, title='Größe "?" €', opacity=0.9)
    fields = [TextField("one two_2, thrée  " * n, name="entry") for n in (1, 4)]
    inner = ScrollView(Column(*(Checkbox(f"Box {n} " * 6) for n in range(5))), rect=(0, 0, 0, 70))
    off = Row(Button("Off"), TextField("off"), wsbe.Slider(0.3), Checkbox("Off", True))
    off.enabled = False
    shares = Row(
        stretched(Button("Min", window.minimize), 0.5),
        stretched(Button("A long maximize", window.maximize, size=18), 0.3),
        stretched(Label("right", align="right", color=0xC00000), 1.7),
        Blob((0, 0, 24, 24)),
    )
    text = Label("Some words that wrap, and\na Donaudampfschifffahrtsgesellschaft.", wrap=True)
    window.add(ScrollView(Column(*fields, text, inner, off, shares, padding=6)))
    return window


def open_note(desktop, x, y):
    window = desktop.create_window(
        x, y, 150, 110, 0x306090, title="A note", decorated=False, radius=14, shadow=True
    )
    window.add(Button("Close", window.close, rect=(10, 10, 70, 28)))
    window.add(ListView("abcdef", rect=(10, 44, 100, 56), name="rows"))
    return window


def open_modal(desktop, x, y):
    window = desktop.create_window(x, y, 240, 150, title="Modal", role="modal")
    window.add(Column(TextField(name="entry"), Button("OK", window.close, primary=True), padding=8))
    return window


def open_disc(desktop, x, y):
    window = desktop.create_window(x, y, 90, 90, shape=wsbe.shapes.disc(90), shadow=True)
    window.content.draw().line([(10, 45), (80, 50)], 0x2FA37A, 5)
    return window


def build(desktop):
    def show_form(desktop, x, y):
        window = next((each for each in desktop.windows[::-1] if each.title == form.title), None)
        window = window or open_form(desktop, x, y)
        window.raise_()
        return window

    tile = np.random.default_rng(1).integers(60, 90, (7, 5, 3), np.uint8)
    desktop.set_background(0, tile, fit="tile")
    deep = {"One": {"Two": {"Three": {"Note": open_note}, "Disc": open_disc}, "Off": None}}
    many = {f"Note {n}": open_note for n in range(24)}
    items = {"Long": open_long, "Form": open_form, "Modal": open_modal, **deep, "Many": many}
    items["The form"] = show_form
    wsbe.Taskbar(desktop, items, first="Modal", edge=EDGE)
    panel = desktop.create_window(520, 440, 120, 40, role="panel")
    panel.add(Row(stretched(TextField(name="entry")), padding=6))
    open_long(desktop, 170, 50).minimize()
    form = open_form(desktop, 200, 90)
    open_long(desktop, 400, 60)
    open_note(desktop, 180, 330)
    open_disc(desktop, 20, 300)
    form.activate()
