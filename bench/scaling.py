"""The kernel with 10,000 windows against itself with 3."""

from collections.abc import Callable, Iterator

from bench import scenes
from bench.harness import Comparison, Timer
from bench.stage import Do, Layers, Script, Stage

FEW, MANY = 3, 10_000
TARGET = 1 / 1.5


def comparisons() -> Iterator[Comparison]:
    for mode in scenes.MODES:
        stacks = [Layers(scenes.plain(mode, count)) for count in (MANY, FEW)]
        for work, script_for, target in JOBS:
            if target or mode == scenes.USUAL_MODE:
                timers = (_timer(layers, script_for(layers)) for layers in stacks)
                case = scenes.case(mode, MANY)
                yield Comparison(f"{work}, C", case, f"{FEW} windows", *timers, target)
    stacks = [Layers(scenes.stress(scenes.USUAL_MODE, count)) for count in (30, FEW)]
    timers = (_timer(layers, _hits_while_dragging(layers)) for layers in stacks)
    case = f"{scenes.USUAL_MODE}, stress"
    yield Comparison("move and hit test, stale tile, C", case, f"{FEW} windows", *timers)


def _timer(layers: Layers, script: Script) -> Timer:
    stage = Stage("kernel", layers)
    stage.play(script)
    return stage.timer(script)


def _hits(layers: Layers) -> Script:
    """All over the screen. After the first round, every tile is current."""
    width, height = layers.mode.width, layers.mode.height
    return [[(Do.HIT, 0, 97 * n % width, 61 * n % height)] for n in range(256)]


def _hits_while_dragging(layers: Layers) -> Script:
    """Beside the top window, which has just moved."""
    moves = [packet[0] for packet in layers.drag()]
    return [[move, (Do.HIT, 0, move[2] - 1, move[3] + 100)] for move in moves]


def _over_background(layers: Layers) -> Script:
    """The cursor goes along the bottom of the screen, which no window reaches."""

    y = layers.mode.height - scenes.BARE_ROWS
    return [[(*move[:3], y + move[3] % 3), rest] for move, rest in layers.cursor_moves()]


JOBS: list[tuple[str, Callable[[Layers], Script], float | None]] = [
    ("cursor move", Layers.cursor_moves, TARGET),
    ("drag, solid", Layers.drag, TARGET),
    ("hit test, current tile", _hits, TARGET),
    ("move and hit test, stale tile", _hits_while_dragging, None),
    ("cursor move, bare background", _over_background, None),
]
