"""`Simulator.feed`, a packet at a time, against pygame-ce's LayeredDirty on the same packets."""

import random
from collections.abc import Callable, Iterator

import numpy as np

import wsbe
from bench import scenes
from bench.harness import Comparison, Timer, busy
from bench.pygame_peer import PygameDesktop
from bench.stage import Layers
from fakeos.mouse_encoder import encode
from wsbe.ui import cursors
from wsbe.ui.cursors import Cursor

LEFT = 1
CLICKS = 12
SQUARE = Cursor(lambda: np.full((16, 16), 0xFF000000, np.uint32))
"""Opaque, so that the frames must be exactly the same."""
PYGAME_ROUNDING = 4
"""How far off a channel may be under several shadows: pygame's blends are not exact."""

Job = tuple[list[bytes], list[bytes], list[bytes]]
"""The packets that get ready, those that are busy, and those that let go."""


def comparisons() -> Iterator[Comparison]:
    for mode, count in scenes.SIZES:
        for content in ("solid", "noise"):
            sim = scenes.plain(mode, count, noise=content == "noise")
            peer, case = _plain_peer(sim), scenes.case(mode, count)
            jobs = {f"drag, {content}": _drag, f"click to raise, {content}": _clicks}
            if content == "solid":
                jobs = {"cursor move": _cursor_moves, **jobs}
            for work, job in jobs.items():
                yield from _race(work, case, sim, peer, job(sim))
    for name, packets in scenes.recordings():
        sim = scenes.plain(scenes.USUAL_MODE, 30)
        yield from _race("recording", name, sim, _plain_peer(sim), ([], packets, []))
    for count in (3, 30):
        yield from _stress_drag(count)


def _plain_peer(sim: wsbe.Simulator) -> PygameDesktop:
    sim.desktop.cursor = SQUARE
    sim.pump()
    return PygameDesktop(Layers(sim), sim.pointer)


def _stress_drag(count: int) -> Iterator[Comparison]:
    """The peer has no widgets, so it copies the desktop once the title bar is being dragged."""
    sim = scenes.stress(scenes.USUAL_MODE, count)
    top, (press, _) = sim.desktop.windows[-1], _click()
    # The cursor would turn back into an arrow wherever the drag crossed its own start.
    away = encode(-40, 40, LEFT, 0, 0, 0, LEFT)
    sim.feed(b"".join([*_travel(sim.pointer, (top.x + 100, top.y + 15)), press, *away]))
    (x, y), (hot_x, hot_y) = sim.pointer, cursors.MOVE.hot_spot
    peer = PygameDesktop(Layers(sim), (x - hot_x, y - hot_y))
    case, job = scenes.case(scenes.USUAL_MODE, count), ([press], _wander(LEFT), [])
    yield from _race("drag, stress", case, sim, peer, job, PYGAME_ROUNDING)


def _race(
    work: str,
    case: str,
    sim: wsbe.Simulator,
    peer: PygameDesktop,
    job: Job,
    tolerance: int = 0,
) -> Iterator[Comparison]:
    def play_on_both(packets: list[bytes]) -> None:
        for packet in packets:
            sim.feed(packet)
            peer.feed(packet)
        if peer.difference(sim.framebuffer) > tolerance:
            raise AssertionError(f"{work}, {case}: the frames differ")

    before, packets, after = job
    for part in (before, packets[: len(packets) // 2], packets[len(packets) // 2 :]):
        play_on_both(part)
    timers = _timer(sim.feed, packets), _timer(peer.feed, packets)
    yield Comparison(f"{work}, Python", case, "LayeredDirty", *timers)
    play_on_both(after)


def _timer(feed: Callable[[bytes], None], packets: list[bytes]) -> Timer:
    def job() -> None:
        for packet in packets:
            feed(packet)

    return busy(job, len(packets))


def _travel(start: tuple[int, int], end: tuple[int, int]) -> list[bytes]:
    return encode(end[0] - start[0], end[1] - start[1], 0, 0, 0, 0)


def _click() -> list[bytes]:
    return encode(0, 0, LEFT, 0, 0, 0) + encode(0, 0, 0, 0, 0, 0, LEFT)


def _wander(buttons: int) -> list[bytes]:
    return [encode(dx, dy, buttons, 0, 0, 0, buttons)[0] for dx, dy in scenes.wander(reach=36)]


def _cursor_moves(sim: wsbe.Simulator) -> Job:
    top = sim.desktop.windows[-1]
    return _travel(sim.pointer, (top.x, top.y + 40)), _wander(0), []


def _drag(sim: wsbe.Simulator) -> Job:
    top, (press, release) = sim.desktop.windows[-1], _click()
    return [*_travel(sim.pointer, (top.x + 100, top.y + 50)), press], _wander(LEFT), [release]


def _clicks(sim: wsbe.Simulator) -> Job:
    """On one window after another, and back to the start."""
    chance, desktop = random.Random(scenes.SEED), sim.desktop
    packets, at, last = [], sim.pointer, None
    for _ in range(CLICKS):
        point = at
        while desktop.window_at(*point) in (None, last):
            point = chance.randrange(desktop.width), chance.randrange(desktop.height)
        packets += _travel(at, point) + _click()
        at, last = point, desktop.window_at(*point)
    return [], packets + _travel(at, sim.pointer), []
