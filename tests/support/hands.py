"""Mouse motion as a hand makes it, and a plain encoder that owes nothing to the project's."""

import math
from itertools import pairwise
from random import Random
from typing import NamedTuple


class Report(NamedTuple):
    dx: int
    dy: int
    buttons: int = 0
    wheel: int = 0


def stroke(random, buttons):
    """A minimum-jerk stroke of 20 to 400 px in 8 to 40 packets, with half a pixel of tremor."""
    length, angle = random.uniform(20, 400), random.uniform(0, math.tau)
    steps, x, y = random.randint(8, 40), 0, 0
    for step in range(1, steps + 1):
        t = step / steps
        gone = length * (10 * t**3 - 15 * t**4 + 6 * t**5)
        next_x = round(gone * math.cos(angle) + random.gauss(0, 0.5))
        next_y = round(gone * math.sin(angle) + random.gauss(0, 0.5))
        yield Report(next_x - x, next_y - y, buttons)
        x, y = next_x, next_y


def hand(seed, strokes=6):
    """Strokes, of which about a third are drags. A move comes between two drags."""
    random, reports = Random(seed), []
    for _ in range(strokes):
        if random.random() < 0.5 and not (reports and reports[-2].buttons):
            reports += [Report(0, 0, 1), *stroke(random, 1), Report(0, 0, 0)]
        else:
            reports += stroke(random, 0)
    return reports


def packet(report, protocol=0):
    dx, dy, buttons, wheel = report
    first = 8 + buttons + 16 * (dx < 0) + 32 * (dy > 0)
    fourth = {0: [], 3: [wheel % 256], 4: [wheel % 16]}[protocol]
    return bytes([first, dx % 256, -dy % 256, *fourth])


def stream(reports, protocol=0):
    return b"".join(packet(report, protocol) for report in reports)


def totals(reports):
    """What `trace info` should say of them."""
    held = [0] + [report.buttons for report in reports]
    downs = [now & ~before for before, now in pairwise(held)]
    return {
        "dx": sum(report.dx for report in reports),
        "dy": sum(report.dy for report in reports),
        "wheel": sum(report.wheel for report in reports),
        "presses": {
            name: sum(bool(down & bit) for down in downs)
            for name, bit in (("left", 1), ("right", 2), ("middle", 4))
        },
    }
