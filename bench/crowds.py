"""Changes from Python among ten times as many elements or windows, which should cost no more."""

from collections.abc import Callable, Iterator
from itertools import cycle

import wsbe
from bench.harness import Against, Comparison, Timer, busy

FEW, MANY = 300, 3000
CHANGED = 20


def comparisons() -> Iterator[Comparison]:
    for work, timer_for in JOBS.items():
        timers = timer_for(MANY), timer_for(FEW)
        yield Comparison(work, f"among {MANY:,}", f"among {FEW}", *timers, Against.ITSELF, rounds=5)


def _invalidating(count: int) -> Timer:
    sim = wsbe.Simulator()
    window = sim.desktop.create_window(0, 0, 1000, 740)
    rects = ((n % 60 * 16, n // 60 * 14, 14, 12) for n in range(count))
    buttons = [window.add(wsbe.Button("", rect=rect)) for rect in rects]

    def job() -> None:
        for button in buttons[:: count // CHANGED]:
            button.invalidate()
        sim.pump()

    return busy(job, CHANGED)


def _relabelling(count: int) -> Timer:
    sim, texts = wsbe.Simulator(), cycle(["short", "a little longer"])
    labels = [wsbe.Label(str(n)) for n in range(count)]
    sim.desktop.create_window(0, 0, 400, 700).add(wsbe.Column(*labels))

    def job() -> None:
        for _ in range(CHANGED):
            labels[5].text = next(texts)
            sim.pump()

    return busy(job, CHANGED)


def _from_the_top(action: Callable[[wsbe.Window], None]) -> Callable[[int], Timer]:
    def timer_for(count: int) -> Timer:
        def timer() -> float:
            desktop = wsbe.Simulator().desktop
            for n in range(count):
                desktop.create_window(n % 900, n % 700, 50, 50, n, decorated=False)
            return busy(lambda: [action(window) for window in desktop.windows[::-1]], count)()

        return timer

    return timer_for


JOBS: dict[str, Callable[[int], Timer]] = {
    "repaint a button, Python": _invalidating,
    "change a label in a column, Python": _relabelling,
    "minimise a window, Python": _from_the_top(wsbe.Window.minimize),
    "close a window, Python": _from_the_top(wsbe.Window.close),
}
