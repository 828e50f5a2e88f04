"""What the export of a scene runs, writes, keeps and lists."""

import re
import sys
from functools import partial

import pytest

import wsbe
from fakeos.errors import InputError
from tests.support.scenes import SCENES
from tests.support.toolchains import STRICT, run
from tests.support.tools import assert_refused, need, run_wsbe
from wsbe import Button, Column, port
from wsbe.port.scene import export_scene

CLASSIC = wsbe.load_theme("classic")


def exported(build):
    return export_scene(build, CLASSIC, "640x480x32", "")


def export(folder, build):
    return port.export(folder, example=False, theme=CLASSIC, scene=build)


def with_buttons(*names):
    def build(desktop):
        window = desktop.create_window(0, 0, 200, 200, title="Main")
        window.add(Column(*(Button(name, lambda: None) for name in names)))

    return build


def test_only_build_and_the_openers_run_and_the_rest_is_named_for_filling_in():
    ran = []

    def shut_down():
        ran.append("shut down")

    def open_notes(desktop, x, y):
        ran.append("opener")
        return desktop.create_window(x, y, 200, 100, title="Notes")

    class Pad(Column):
        def on_mouse_over(self, event):
            ran.append("hover")

    def build(desktop):
        items = {"Notes": open_notes, "Log out": lambda *_: sys.exit()}
        wsbe.Taskbar(desktop, items, clock=lambda: ran.append("clock"))
        window, other = (desktop.create_window(0, 0, 640, 400, title=name) for name in "AB")
        own = (Button(name, getattr(window, name)) for name in ("close", "minimize", "maximize"))
        keys = (Button(key, partial(ran.append, key)) for key in "7+")
        field = wsbe.TextField("", ran.append, ran.append, name="Größe")
        twice = Button("Off", shut_down), Button("Halt", shut_down)
        window.add(Pad(*own, *twice, *keys, field, Button("Bye", other.close)))
        desktop.timers.after(0, shut_down)

    scene = exported(build)
    assert ran == ["opener"]
    assert [callback.name for callback in scene.callbacks] == [
        *("on_pad_event", "on_shut_down", "on_7", "on_plus_sign", "on_grosse", "on_grosse_submit"),
        *("on_bye", "on_log_out", "on_clock"),
    ]
    source = scene.files["scene.c"]
    assert re.findall(r"wk_(\w+)_action", source) == ["close", "minimize", "maximize"]
    assert '{.text = "Notes", .open = open_notes}' in source


def test_nothing_is_dropped_silently():
    class Dial(wsbe.Element):
        cursor = wsbe.Cursor(lambda: wsbe.cursors.ARROW.picture)

        def paint(self, painter):
            painter.circle(9, 9, 9, 0)

    class Pile(wsbe.Element):
        def arrange(self):
            self.elements[0].place(wsbe.Rect(1, 2, 30, 40))

    class Editor(wsbe.TextField):
        takes_tab = True

    class Mine(wsbe.Floating):
        pass

    def build(desktop):
        desktop.policy = Mine(desktop)
        desktop.policy.bindings["ctrl+t"] = print
        desktop.timers.every(1, repr)
        desktop.input.key_listeners.add(ascii)
        desktop.cursor = wsbe.cursors.TEXT
        window = desktop.create_window(0, 0, 200, 200, title="Main")
        window.observers.append(print)
        window.add(Pile()).add(Dial())
        window.add(Editor())
        wsbe.Taskbar(desktop, {"Flat": lambda *_: setattr(desktop, "theme", wsbe.theme)})
        wsbe.open_menu(desktop, 0, 0, {"Item": print})

    scene = exported(build)
    assert sorted(line.partition(":")[0] for line in scene.left_behind) == [
        *["Dial 'Dial' in 'Main'"] * 2,
        *("Editor 'Editor' in 'Main'", "Flat"),
        *("Mine", "Pile 'Pile' in 'Main'", "Window 'Main'", "Window 'menu'"),
        *("ascii", "ctrl+t", "desktop.cursor", "repr"),
    ]
    assert scene.theme is CLASSIC
    assert "dial_drawing.widget.rect = (wk_rect){1, 2, 30, 40};" in scene.files["scene.c"]


def test_any_text_stays_text(tmp_path):
    texts = [
        '"); evil(); /*',
        "*/ ??/",
        "back\\",
        "a\nb\0c",
        "Привет",
        "int",
        "",
        "%s {x}",
        "\ud800",
    ]

    def build(desktop):
        items = {"3D": {text: lambda *_: None for text in texts}}
        wsbe.Taskbar(desktop, items, label=texts[0])
        for title in [*texts, "scene", "7", "wk"]:
            window = desktop.create_window(0, 0, 200, 200, title=title)
            window.add(wsbe.Canvas(name=title))
            window.add(Column(*(Button(t, print) for t in texts), wsbe.ListView(texts * 2)))

    export(tmp_path, build)
    need("gcc", package="gcc")
    run("gcc", *STRICT, "-fsyntax-only", *tmp_path.glob("scene*.c"))
    code = run("gcc", "-std=c11", "-E", tmp_path / "scene.c", tmp_path / "scene_callbacks.c")
    assert " evil(" not in re.sub(r'"(\\.|[^"\\])*"', "", code)
    assert "U+041F" in (tmp_path / "wm_theme.c").read_text()


def test_a_later_export_only_adds_to_the_callbacks(tmp_path):
    callbacks = tmp_path / "scene_callbacks.c"
    assert export(tmp_path, with_buttons("One", "Two")).to_fill_in == ["on_one", "on_two"]
    mine = b"/* on_one is filled in, and the other is elsewhere. \xff */\r\n"
    callbacks.write_bytes(mine)
    assert export(tmp_path, with_buttons("One", "Two")) == ([], [], [])
    assert port.export(tmp_path) == ([], [], [])
    assert callbacks.read_bytes() == mine
    assert export(tmp_path, with_buttons("Three", "Two")).to_fill_in == ["on_three"]
    assert callbacks.read_bytes().startswith(mine)
    assert b"void on_three(wk_widget *widget)\n{" in callbacks.read_bytes()

    (tmp_path / "scene.c").write_text("mine")
    before = callbacks.read_bytes()
    with pytest.raises(InputError, match=r"your own scene\.c"):
        export(tmp_path, with_buttons("Four"))
    with pytest.raises(InputError, match="give --scene too"):
        port.export(tmp_path, theme="default")
    with pytest.raises(InputError, match="give --theme too"):
        port.export(tmp_path, scene="empty")
    assert callbacks.read_bytes() == before


def test_a_box_that_cannot_be_stretched_is_listed():
    def box(painter, area, kind, state):
        for x in range(area.x, area.right, 8) if kind == "panel" else ():
            painter.fill((x, area.y, 4, area.height), 0x808080)
        return CLASSIC.box(painter, area, "row" if kind == "panel" else kind, state)

    (line,) = export_scene("empty", CLASSIC.replace(box=box), "640x480x32", "").left_behind
    assert '"panel" box' in line


def test_an_opener_that_raises_is_named_by_its_line(tmp_path):
    (tmp_path / "my.py").write_text(
        "import wsbe\ndef bad(desktop, x, y):\n    1 / 0\n"
        "def build(desktop):\n    wsbe.Taskbar(desktop, {'Bad': bad})\n"
    )
    result = run_wsbe("port", "export", "wk", "--scene", "my.py", cwd=tmp_path)
    assert_refused(result, "my.py:3", "ZeroDivisionError")
    assert not (tmp_path / "wk").exists()


@pytest.mark.full
@pytest.mark.parametrize("scene", [*wsbe.desktop.scenes.BUILT_IN, SCENES["myos"]], ids=str)
def test_the_command_exports_any_built_in_scene_so_that_it_builds(scene, tmp_path):
    result = run_wsbe("port", "export", "wk", "--scene", scene, cwd=tmp_path)
    assert result.stdout.endswith("make -C wk/example run PROGRAM=scene\n"), result.stderr
    need("make", package="make")
    run("make", "-C", tmp_path / "wk" / "example", "scene.elf", "CFLAGS=-O0 -Wall -Wextra -Werror")
