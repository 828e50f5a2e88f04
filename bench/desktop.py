"""The Desktop from Python: dispatch among many elements, and the slowest packets of real use."""

import random
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle, islice

import numpy as np

import wsbe
from bench.harness import Against, Comparison, Timer, busy
from fakeos.mouse_encoder import encode

REPORT_INTERVAL = 0.005
"""Between two reports of a 200 Hz mouse."""

Step = Callable[[], object]


def comparisons() -> Iterator[Comparison]:
    (pick, dispatch), (pick_few, dispatch_few) = _grid(250, 200), _grid(5, 2)
    for work, ours, theirs in (("picking", pick, pick_few), ("dispatch", dispatch, dispatch_few)):
        yield Comparison(
            f"{work} from Python", "50,000 elements", "10", ours, theirs, Against.ITSELF
        )
    for use in (_hovering, _typing, _dragging, _resizing):
        steps = use(wsbe.Simulator("1920x1080x32", "stress"))
        work = f"{use.__name__[1:]} in stress, slowest 1%"
        slowest = partial(_slowest_percent, steps)
        other, interval = "a 200 Hz mouse's interval", lambda: REPORT_INTERVAL
        yield Comparison(work, "1920x1080x32", other, slowest, interval, Against.ITSELF, rounds=3)


class _Cell(wsbe.Element):
    moves = 0

    def paint(self, painter: wsbe.Painter) -> None:
        painter.fill(self.bounds, 0x808080)

    def on_mouse_move(self, event: wsbe.MouseMove) -> None:
        _Cell.moves += 1


def _grid(across: int, down: int) -> tuple[Timer, Timer]:
    """Timers for picking and for dispatch, at the same random points whatever the grid."""
    sim = wsbe.Simulator("1024x768x32", pointer=(0, 0))
    window = sim.desktop.create_window(0, 0, 1000, 600, decorated=False)
    width, height = 1000 // across, 600 // down
    for y in range(0, 600, height):
        for x in range(0, 1000, width):
            window.add(_Cell((x, y, width, height)))
    rng = random.Random(11)
    points = [(rng.randrange(1000), rng.randrange(600)) for _ in range(1000)]
    packets = b"".join(_packets_through([(0, 0), *points, (0, 0)]))
    before = _Cell.moves
    sim.feed(packets)
    assert _Cell.moves - before == sim.packets, "each packet reaches one handler"
    return (
        busy(lambda: [sim.desktop.element_at(x, y) for x, y in points], len(points)),
        busy(lambda: sim.feed(packets), sim.packets),
    )


def _packets_through(points: list[tuple[int, int]], buttons: int = 0) -> list[bytes]:
    moves = np.diff(points, axis=0).tolist()
    return [packet for dx, dy in moves for packet in encode(dx, dy, buttons, 0, 0, 0, buttons)]


def _circling(sim: wsbe.Simulator, start: tuple[int, int], across: int, down: int) -> list[Step]:
    """Round an ellipse whose top is at `start`, with the buttons that are held, 200 packets."""
    turn = np.linspace(0, 2 * np.pi, 201)
    xs, ys = start[0] + across * np.sin(turn), start[1] + down * (1 - np.cos(turn))
    points = [(round(x), round(y)) for x, y in zip(xs, ys, strict=True)]
    packets = _packets_through(points, int(sim.desktop.input.buttons))
    return [partial(sim.feed, packet) for packet in packets]


def _hovering(sim: wsbe.Simulator) -> list[Step]:
    sim.mouse.move_to(960, 200)
    return _circling(sim, sim.pointer, 700, 340)


def _typing(sim: wsbe.Simulator) -> list[Step]:
    sim.desktop.windows[-1].find("Your name").focus()
    keys = [*"thequickbrownfoxjumpsoverthelazydog", *["backspace"] * 35]
    acts = (sim.keyboard.press, sim.keyboard.release)
    return [partial(act, key) for key in keys for act in acts]


def _take_calculator(sim: wsbe.Simulator, grip: Callable[[wsbe.Rect], tuple[int, int]]) -> None:
    window = sim.desktop.windows[0]
    window.raise_()
    window.move_to(600, 20)
    sim.mouse.move_to(*grip(window.rect))
    sim.mouse.press()


def _dragging(sim: wsbe.Simulator) -> list[Step]:
    _take_calculator(sim, lambda frame: (frame.x + 60, frame.y + 15))
    return _circling(sim, sim.pointer, 500, 340)


def _resizing(sim: wsbe.Simulator) -> list[Step]:
    """The window with the most widgets, from its least size to about 900×950."""
    _take_calculator(sim, lambda frame: (frame.right - 4, frame.bottom - 4))
    return _circling(sim, sim.pointer, 640, 330)


def _slowest_percent(steps: list[Step]) -> float:
    """The time that 99% of packets stay under, over whole laps of the steps."""
    times = []
    for step in islice(cycle(steps), 2 * len(steps)):
        start = time.thread_time()
        step()
        times.append(time.thread_time() - start)
    return float(np.percentile(times, 99))
