"""Clients in other processes: the rate of frames, and the time from a packet to the answer."""

import ctypes
import multiprocessing
import select
import socket
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np

import wsbe
from bench.harness import Against, Comparison, Timer, busy, timed
from bench.native import COMPILER, NATIVE, describe, kernel_flags
from fakeos.framebuffer import Framebuffer
from fakeos.video import Mode
from wsbe import port
from wsbe.client import Action, Mouse, connect

WIDTH, HEIGHT = 800, 600
REPEATS = 20
ROUNDS = 100
PROCESSES = multiprocessing.get_context("spawn")


def comparisons() -> Iterator[Comparison]:
    for decorated, way in product((True, False), ("present", "swap")):
        yield from frames_from_a_process(decorated, way)
    yield from swaps_in_c()
    yield from answers()


def noise() -> np.ndarray:
    return np.random.default_rng(0).integers(0, 1 << 24, (HEIGHT, WIDTH), np.uint32)


def beside_memcpy(work: str, decorated: bool, ours: Timer) -> Comparison:
    source, target = noise(), noise()

    def copy() -> None:
        for _ in range(REPEATS):
            np.copyto(target, source)

    case = f"{WIDTH}×{HEIGHT}, {'with' if decorated else 'no'} frame"
    return Comparison(work, case, "memcpy", ours, busy(copy, REPEATS), Against.LIMIT, ROUNDS)


def frames_from_a_process(decorated: bool, way: str) -> Iterator[Comparison]:
    """A frame counts only once it has been seen on the screen."""
    source = noise()
    with served(show_for_ever, source, decorated, way) as (sim, show_until):
        x, y, _, _ = area = sim.desktop.windows[0].content.screen_rect
        screen = sim.framebuffer.pixels.view(np.uint32).reshape(sim.desktop.height, -1)

        def frames() -> None:
            for _ in range(REPEATS):
                show_until(lambda seen=screen[y, x]: screen[y, x] != seen)

        sim.mouse.move_to(*sim.desktop.bounds[2:])
        frames()
        assert np.array_equal(screen[area.slices][1:], source[1:])
        yield beside_memcpy(f"client's {way}", decorated, timed(frames, REPEATS))


def show_for_ever(path: Path, picture: np.ndarray, decorated: bool, way: str) -> None:
    window = connect(path).create_window(20, 20, WIDTH, HEIGHT, "", decorated, way == "swap")
    for frame in range(1 << 24):
        if frame < 2:
            window.pixels[:] = picture
        window.pixels[0, 0] = frame
        getattr(window, way)()


def swaps_in_c() -> Iterator[Comparison]:
    """The exported server's own work, from a request's bytes to the frame."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        port.export(folder, example=False, server=True)
        sources = [c for c in folder.glob("*.c") if not c.name.startswith(("ui_", "term_"))]
        sources += [*folder.glob("server/*.c"), NATIVE / "bench" / "server.c"]
        flags = [
            "-O2",
            "-fPIC",
            "-shared",
            "-Wl,-Bsymbolic",
            "-I.",
            "-Iserver",
            *kernel_flags(True),
        ]
        subprocess.run([COMPILER, *flags, *sources, "-o", "server.so"], cwd=folder, check=True)
        library = ctypes.CDLL(str(folder / "server.so"))
    memory = np.zeros((2, 6 * WIDTH * HEIGHT // 4), np.uint32)
    memory[:, : WIDTH * HEIGHT] = noise().ravel()
    for decorated in (True, False):
        framebuffer = Framebuffer(Mode.parse("1024x768x32"))
        screen, buffers = ctypes.byref(describe(framebuffer)), ctypes.c_void_p(memory.ctypes.data)
        library.set_up(screen, buffers, WIDTH, HEIGHT, decorated)
        library.swap_frames(2)
        x, y = (24, 50) if decorated else (20, 20)
        shown = framebuffer.pixels.view(np.uint32).reshape(768, -1)[y : y + HEIGHT, x : x + WIDTH]
        assert np.array_equal(shown[:-8], noise()[:-8])  # The last rows lie between round corners.
        swaps = busy(partial(library.swap_frames, REPEATS), REPEATS)
        yield beside_memcpy("client's swap, in C, no transport", decorated, swaps)


def answers() -> Iterator[Comparison]:
    """Beside the least that any client could take: one byte to another process and back."""
    near, far = socket.socketpair()
    with near, far, running(echo, far), served(answer_moves) as (sim, show_until):
        screen = sim.framebuffer.pixels.view(np.uint32).reshape(sim.desktop.height, -1)

        def moves() -> None:
            for packet in (b"\x08\x01\x00", b"\x18\xff\x00") * (REPEATS // 2):
                sim.feed(packet)
                show_until(lambda: screen[0, 0] == sim.pointer[0])

        def round_trips() -> None:
            for _ in range(REPEATS):
                near.send(b"x")
                near.recv(1)

        ours, theirs = timed(moves, REPEATS), timed(round_trips, REPEATS)
        work, peer = "mouse packet to client's answer", "bare socket round trip"
        yield Comparison(work, "32×32 on screen", peer, ours, theirs, Against.LIMIT, ROUNDS)


def answer_moves(path: Path) -> None:
    client = connect(path)
    window = client.create_window(0, 0, WIDTH, HEIGHT, decorated=False)
    for event in client.events():
        if isinstance(event, Mouse) and event.action is Action.MOVE:
            window.pixels[:32, :32] = event.x
            window.present(0, 0, 32, 32)


def echo(peer: socket.socket) -> None:
    while data := peer.recv(1):
        peer.send(data)


@contextmanager
def running(program: Callable[..., None], *arguments: object) -> Iterator[None]:
    process = PROCESSES.Process(target=program, args=arguments)
    process.start()
    try:
        yield
    finally:
        process.kill()
        process.join()


@contextmanager
def served(program: Callable[..., None], *arguments: object) -> Iterator[tuple]:
    """A simulator with the program's window on it, and a loop that pumps until something holds."""
    with tempfile.TemporaryDirectory() as folder, wsbe.Simulator() as sim:
        path, poll = Path(folder) / "socket", select.poll()
        poll.register(sim.serve(path), select.POLLIN)

        def show_until(look: Callable[[], object]) -> None:
            while not look():
                if not poll.poll(30_000):
                    raise TimeoutError("the client does not answer")
                sim.pump()

        with running(program, path, *arguments):
            show_until(lambda: sim.desktop.windows)
            yield sim, show_until
