"""Clients in other processes: the rate of presents, and the time from a packet to the answer."""

import multiprocessing
import select
import socket
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

import wsbe
from bench.harness import Against, Comparison, timed
from wsbe.client import Action, Mouse, connect

WIDTH, HEIGHT = 800, 600
REPEATS = 20
ROUNDS = 100
PROCESSES = multiprocessing.get_context("spawn")


def comparisons() -> Iterator[Comparison]:
    for decorated in (True, False):
        yield from presents(decorated)
    yield from answers()


def presents(decorated: bool) -> Iterator[Comparison]:
    """A present counts only once it has been seen on the screen."""
    source = np.random.default_rng(0).integers(0, 1 << 24, (HEIGHT, WIDTH), np.uint32)
    target = np.empty_like(source)

    def copy() -> None:
        for _ in range(REPEATS):
            np.copyto(target, source)

    with served(present_for_ever, source, decorated) as (sim, show_until):
        x, y, _, _ = area = sim.desktop.windows[0].content.screen_rect
        screen = sim.framebuffer.pixels.view(np.uint32).reshape(sim.desktop.height, -1)

        def frames() -> None:
            for _ in range(REPEATS):
                show_until(lambda seen=screen[y, x]: screen[y, x] != seen)

        sim.mouse.move_to(*sim.desktop.bounds[2:])
        frames()
        assert np.array_equal(screen[area.slices][1:], source[1:])
        case = f"{WIDTH}×{HEIGHT}, {'with' if decorated else 'no'} frame"
        ours, theirs = timed(frames, REPEATS), timed(copy, REPEATS)
        yield Comparison("client's present", case, "memcpy", ours, theirs, Against.LIMIT, ROUNDS)


def present_for_ever(path: Path, picture: np.ndarray, decorated: bool) -> None:
    window = connect(path).create_window(20, 20, WIDTH, HEIGHT, decorated=decorated)
    pixels = window.pixels
    pixels[:] = picture
    for frame in range(1 << 24):
        pixels[0, 0] = frame
        window.present()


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
