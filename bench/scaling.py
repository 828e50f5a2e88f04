"""The kernel with 10,000 windows against itself with 3."""

from collections.abc import Callable, Iterator

from bench import scenes
from bench.compositor import over_background
from bench.harness import Against, Comparison, Timer
from bench.stage import Do, Layers, Script, Stage

FEW, MANY = 3, 10_000


def comparisons() -> Iterator[Comparison]:
    for mode in (scenes.USUAL_MODE, scenes.MODES[-1]):
        stacks = [Layers(scenes.plain(mode, count)) for count in (MANY, FEW)]
        for work, script_for in JOBS.items():
            timers = (_timer(layers, script_for(layers)) for layers in stacks)
            case = scenes.case(mode, MANY)
            yield Comparison(f"{work}, C", case, f"{FEW} windows", *timers, Against.ITSELF)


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


JOBS: dict[str, Callable[[Layers], Script]] = {
    "cursor move": Layers.cursor_moves,
    "drag, solid": Layers.drag,
    "hit test, current tile": _hits,
    "move and hit test, stale tile": _hits_while_dragging,
    "cursor move, bare background": over_background,
}
