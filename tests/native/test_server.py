"""The exported server and its programs, as processes on the host and under the sanitizers."""

import os
import signal
import subprocess
import tempfile
from contextlib import ExitStack
from operator import itemgetter
from pathlib import Path

import numpy as np
import pytest

import wsbe
from fakeos.scancodes import SCANCODES
from tests.fuzz.server import library_sources, trial_sources
from tests.support import wire
from tests.support.serving import serving
from tests.support.toolchains import (
    MATRIX,
    STRICT,
    Build,
    each_build,
    inspect_linked,
    need_sanitizers,
    run,
)
from tests.support.tools import ROOT, made_once, need
from tests.support.xvfb import eventually
from wsbe import port
from wsbe.client import Close, Focus, Key, Mouse
from wsbe.kernel.binding import lib, text_at
from wsbe.kernel.keyboard import KEY_NAMES

FLAGS = [*STRICT, "-O0", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
WIDTH, HEIGHT = 1024, 768
TERMINAL, TILES = np.s_[70:390, 28:676], np.s_[150:310, 704:944]


@pytest.fixture(scope="module")
def programs():
    """The folder programs/ of an export, with all of them built."""
    need_sanitizers()
    need("make", package="make")

    def build(folder):
        port.export(folder, example=False, server=True)
        run("make", "-C", folder / "programs", "CC=clang", f"CFLAGS={' '.join(FLAGS)}")

    return made_once("server", build) / "programs"


@pytest.fixture(autouse=True)
def plain_shell(monkeypatch):
    monkeypatch.setenv("SHELL", "/bin/sh")
    monkeypatch.setenv("PS1", "$ ")
    monkeypatch.setenv("ASAN_OPTIONS", "detect_leaks=0")  # The trial counts its blocks itself.


class Machine:
    """The C server, with a file for its screen and two named pipes for its devices."""

    def __init__(self, programs, cleanup):
        self._programs, self._cleanup = programs, cleanup
        self.folder = folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
        self.path = folder / "socket"
        self.screen = np.memmap(folder / "screen", np.uint32, "w+", shape=(HEIGHT, WIDTH))
        self._pointer, self._devices = (WIDTH // 2, HEIGHT // 2), []
        for name in ("mouse", "keyboard"):
            os.mkfifo(folder / name)
            self._devices.append(cleanup.enter_context((folder / name).open("r+b", buffering=0)))
        self.log = cleanup.enter_context((folder / "log").open("w+"))
        self.server = self._run("server", "socket", "screen", WIDTH, HEIGHT, "mouse", "keyboard")
        eventually(lambda: self.screen[-1, -1])

    def start(self, program, *options):
        return self._run(program, *options, self.path)

    def _run(self, program, *arguments):
        command = [self._programs / program, *map(str, arguments)]
        process = subprocess.Popen(command, cwd=self.folder, stderr=self.log)
        self._cleanup.enter_context(process)
        self._cleanup.callback(process.kill)
        return process

    def point(self, x, y, *buttons):
        while (x, y) != self._pointer:
            dx, dy = np.clip(np.subtract((x, y), self._pointer), -100, 100).tolist()
            self._devices[0].write(bytes([8 | 16 * (dx < 0) | 32 * (dy > 0), dx % 256, -dy % 256]))
            self._pointer = self._pointer[0] + dx, self._pointer[1] + dy
        for held in buttons:
            self._devices[0].write(bytes([8 | held, 0, 0]))

    def tap(self, *keys):
        codes = [SCANCODES[{" ": "space", "\n": "enter"}.get(key, key)][0] for key in keys]
        self._devices[1].write(bytes(byte for code in codes for byte in (code, code | 0x80)))

    def logged(self):
        return (self.folder / "log").read_text()


@pytest.fixture
def machine(programs):
    with ExitStack() as cleanup:
        it = Machine(programs, cleanup)
        yield it
        assert it.server.poll() is None and "Sanitizer" not in it.logged(), it.logged()


def picture_of(output):
    """What Python's terminal shows for some output, with the focus."""
    with wsbe.Simulator("800x400x32", pointer=(799, 399)) as sim:
        terminal = sim.desktop.create_window(0, 0, 648, 320, decorated=False).add(wsbe.Terminal())
        terminal.focus()
        terminal.write(output)
        return sim.screenshot()[:320, :648].astype(np.uint32) @ (1 << 16, 1 << 8, 1)


def tiles(lit):
    colors = np.array([0xE5484D, 0x30A46C, 0x3572E8, 0xF5B83D])
    dimmed = np.where(np.arange(4) == lit, colors, colors >> 1 & 0x7F7F7F)
    return dimmed.reshape(2, 2).repeat(80, 0).repeat(120, 1)


def shows(screen, area, picture):
    """The cursor may cover a little, and the frame's round corners less."""
    return lambda: (screen[area] != picture).sum() < 300 and screen[area][40, 40] == picture[40, 40]


@pytest.mark.parametrize("options", [[], ["--unshared"]])
def test_a_shell_runs_in_the_terminal_and_another_program_outlives_it(machine, options):
    machine.point(1000, 700)
    terminal, screen = machine.start("terminal", *options), machine.screen
    prompt = picture_of(b"$ ")[:300]
    eventually(lambda: np.array_equal(screen[TERMINAL][:300], prompt))
    machine.tap(*"expr 50 - 8\n")
    answered = picture_of(b"$ expr 50 - 8\r\n42\r\n$ ")[:300]
    eventually(lambda: np.array_equal(screen[TERMINAL][:300], answered))

    other = machine.start("tiles", *options)
    eventually(shows(screen, TILES, tiles(None)))
    terminal.kill()
    eventually(lambda: (screen[TERMINAL] == wsbe.theme.DESKTOP).all())
    machine.point(900, 280)
    eventually(shows(screen, TILES, tiles(3)))
    machine.point(930, 135, 1, 0)  # its close button
    assert other.wait(30) == 0
    eventually(lambda: (screen[160:, 704:] == wsbe.theme.DESKTOP)[10:].all())
    assert machine.logged().count("\n") == machine.logged().count("dropped: it was killed") == 1


def test_the_terminal_scrolls_once_when_output_comes_with_the_focus(machine, monkeypatch):
    def shows_numbers_to(last, typed=b""):
        output = b"".join(b"%d\r\n" % n for n in range(1, last + 1))
        picture = picture_of(output + typed)[:312]
        return lambda: np.array_equal(machine.screen[TERMINAL][:312], picture)

    shell, more = machine.folder / "shell", machine.folder / "more"
    shell.write_text("#!/bin/sh\nseq 30; cat more; touch written; exec cat\n")
    shell.chmod(0o700)
    os.mkfifo(more)
    monkeypatch.setenv("SHELL", str(shell))
    machine.point(1000, 700)
    terminal = machine.start("terminal")
    eventually(shows_numbers_to(30))

    terminal.send_signal(signal.SIGSTOP)
    more.write_text("31\n32\n")
    eventually((machine.folder / "written").exists)
    with wsbe.connect(machine.path) as client:
        client.create_window(800, 500, 50, 50).close()
    terminal.send_signal(signal.SIGCONT)
    machine.tap("a")  # Its echo shows after any wrong scroll.
    eventually(shows_numbers_to(32, b"a"))


def test_both_servers_show_and_tell_a_client_the_same(machine):
    noise = np.random.default_rng(0).integers(0, 1 << 24, (90, 200), np.uint32)

    def open_windows(client):
        first = client.create_window(400, 200, 200, 90, "first")
        second = client.create_window(500, 230, 200, 90, "second", double_buffered=True)
        for window, show in ((first, first.present), (second, second.swap)):
            window.pixels[:], window.stencil[:] = noise, noise >> 8
            show()
        first.title, first.cursor = "renamed", "text"
        popup = client.create_popup(second, 150, 60, 900, 30)
        popup.alpha, popup.pixels[:] = True, 0x80400000
        popup.present()

    def told(client):
        events = [e for e in client.events(timeout=0) if isinstance(e, Mouse | Key | Focus)]
        return [(e.window.number, repr(e).partition(">")[2]) for e in events]

    with serving() as python, wsbe.connect(machine.path) as client:
        twin, heard = python.connect(), []
        assert client.measures() == twin.measures()
        open_windows(client), open_windows(twin)
        steps = [
            (lambda: None, lambda: None),
            (lambda: machine.point(450, 290), lambda: python.sim.feed(b"\x18\xc2\x5e")),
            (lambda: machine.point(450, 290, 1, 0), python.sim.mouse.click),
            (lambda: machine.tap("a"), lambda: python.sim.keyboard.tap("a")),
        ]
        for in_c, in_python in steps:
            in_c(), in_python()
            expected, picture = told(twin), python.colors(0, 0, WIDTH, HEIGHT)
            eventually(lambda: np.array_equal(machine.screen, picture))  # noqa: B023
            eventually(lambda: heard.extend(told(client)) or len(heard) >= len(expected))  # noqa: B023
            assert sorted(heard, key=itemgetter(0)) == sorted(expected, key=itemgetter(0))
            heard.clear()


def test_a_new_window_gets_the_keys_only_if_the_user_may_have_asked_for_it(machine):
    def heard(client, kind, wanted=lambda event: True):
        return eventually(
            lambda: [e for e in client.events(timeout=0) if isinstance(e, kind) and wanted(e)]
        )

    def type_in(client, key):
        machine.tap(key)
        heard(client, Key, lambda event: event.key == key and not event.down)

    with wsbe.connect(machine.path) as early, wsbe.connect(machine.path) as editor:
        document = editor.create_window(0, 0, 50, 50, decorated=False)
        document.pixels[:] = 0x00FF00
        document.present()
        type_in(editor, "enter")
        hidden = early.create_window(0, 0, 50, 50, decorated=False)
        early.create_popup(hidden, 0, 0, 50, 50)
        heard(early, Close)
        type_in(editor, "a")
        with wsbe.connect(machine.path) as unasked:
            unasked.create_window(0, 0, 50, 50, decorated=False)
            type_in(editor, "enter")
            assert machine.screen[9, 9] == 0x00FF00
        with wsbe.connect(machine.path) as started:
            first = started.create_window(0, 0, 50, 50)
            type_in(started, "f")
            first.close()
            started.create_window(0, 0, 90, 90)
            type_in(started, "g")


def test_a_stalled_or_flooding_client_loses_only_its_own_window(machine):
    bystander = machine.start("tiles")
    eventually(shows(machine.screen, TILES, tiles(None)))
    bystander.send_signal(signal.SIGSTOP)
    with wire.Wire(machine.path) as flooder:
        flooder.say(wire.HELLO, 1)
        flooder.open_window(0, 0, 100, 0xFF0000)
        eventually(lambda: machine.screen[9, 9] == 0xFF0000)
        with pytest.raises(ConnectionError):
            flooder.sendall(wire.message(wire.DESTROY, 99) * 1_000_000)
    eventually(lambda: "unread" in machine.logged() and machine.screen[9, 9] != 0xFF0000)
    machine.point(720, 170)
    bystander.send_signal(signal.SIGCONT)
    eventually(shows(machine.screen, TILES, tiles(0)))


def test_a_client_of_the_first_protocol_works_on_the_c_server(machine, tmp_path):
    run("cc", "-o", tmp_path / "old", ROOT / "native" / "client" / "client.c")
    machine.start(tmp_path / "old")
    area = np.s_[150:310, 564:804]
    eventually(shows(machine.screen, area, tiles(None)))
    machine.point(580, 170)
    eventually(shows(machine.screen, area, tiles(0)))


@pytest.mark.parametrize("options", [[], ["--unshared"]])
def test_a_program_of_widgets_on_the_simulator_looks_like_pythons_widgets(programs, options):
    def build(desktop):
        def add(_):
            print(field.text, file=console)
            field.text = ""

        console, field = wsbe.Console(), wsbe.TextField(on_submit=add)
        row = wsbe.Row(wsbe.stretched(field), wsbe.Button("Clear", console.clear), gap=8)
        window = desktop.create_window(400, 420, 328, 234, title="Notes")
        window.add(wsbe.Column(console, row, gap=8, padding=8))
        field.focus()

    steps = [
        lambda sim: sim.keyboard.type("one\ntwo é\n" * 7 + "many words"),
        lambda sim: sim.mouse.double_click(440, 626),
        lambda sim: (sim.mouse.move_to(500, 500), sim.mouse.scroll(-2)),
        lambda sim: sim.desktop.windows[0].resize(450, 280),
        lambda sim: sim.mouse.drag((810, 670), (1000, 670)),
        lambda sim: sim.mouse.click(810, 670),
        lambda sim: sim.mouse.move_to(5, 5),
    ]
    with serving() as served, wsbe.Simulator(scene=build) as twin:
        program = served.start(programs / "notes", *options)
        for step in [lambda sim: None, *steps]:
            step(served.sim), step(twin)
            served.pump_until(lambda: np.array_equal(served.sim.screenshot(), twin.screenshot()))
        served.sim.mouse.click(835, 435)
        served.pump_until(lambda: program.poll() == 0)


@pytest.mark.parametrize("seeds", [60, pytest.param(2000, marks=pytest.mark.full)])
def test_hostile_clients_servers_and_text_do_no_harm(programs, seeds, tmp_path):
    sources = *trial_sources(programs.parent, "seeded.c"), programs / "build" / "wk.a"
    run("clang", *FLAGS, *sources, "-o", tmp_path / "trial")
    assert f"seed {seeds - 1}\n" in run(tmp_path / "trial", "0", str(seeds))


USUAL = Build("riscv64", "gcc", "-Os")  # It is the readiest of all to copy a struct by memcpy.


@each_build(MATRIX, usual=[USUAL])
def test_it_needs_no_library_and_no_writable_data(build, programs, tmp_path):
    root = programs.parent
    ours = [c for c in library_sources(root) if c.parent != root or c.name.startswith("term_")]
    includes = [f"-I{root / folder}" for folder in ("", "server", "client")]
    needed, given = inspect_linked(build.compile(ours, tmp_path, *includes), tmp_path)
    assert [name for name in needed + given if not name.startswith("wk_")] == []


def test_keys_have_pythons_names():
    assert {n: name for n in range(256) if (name := text_at(lib.wk_key_name(n)))} == KEY_NAMES
    assert all(KEY_NAMES[lib.wk_key_named(name.encode())] == name for name in KEY_NAMES.values())
