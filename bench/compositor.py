"""One mouse packet in C: the kernel against pixman, tuned pixman and memcpy."""

from collections.abc import Iterator

from bench import scenes
from bench.harness import Against, Comparison
from bench.scenes import SIZES, USUAL_MODE
from bench.stage import Layers, Script, Stage, check_same_frames

STRESS_SIZES = [(mode, count) for mode, count in SIZES if count <= 30]
PEERS = {"pixman": "pixman", "tuned_pixman": "tuned pixman"}
"""By their names in C."""


def comparisons() -> Iterator[Comparison]:
    for mode, count in SIZES:
        case = scenes.case(mode, count)
        solid = Layers(scenes.plain(mode, count))
        yield from race("cursor move, C", case, solid, solid.cursor_moves())
        yield from race("drag, solid, C", case, solid, solid.drag())
        yield against_limit("drag, solid, C", case, solid, solid.drag(), "bare stores")
        yield from race("raise, solid, C", case, solid, solid.raises())
        noise = Layers(scenes.plain(mode, count, noise=True))
        yield from race("drag, noise, C", case, noise, noise.drag())
        yield from race("raise, noise, C", case, noise, noise.raises())
        if mode.endswith("x32"):
            yield against_limit("drag, noise, C", case, noise, noise.drag(), "memcpy")
    for mode in (mode for mode in scenes.MODES if mode.endswith("x32")):
        pile, case = Layers(scenes.pile(mode)), f"{mode}, 3 in a pile"
        yield from race("raise, noise, C", case, pile, pile.raises())
        yield against_limit("raise, noise, C", case, pile, pile.raises(), "memcpy")
    for mode, count in STRESS_SIZES:
        case, stress = scenes.case(mode, count), Layers(scenes.stress(mode, count))
        yield from race("drag, stress, C", case, stress, stress.drag())
        yield from race("raise, stress, C", case, stress, stress.raises())
    for count in (3, 1000):
        solid, case = Layers(scenes.plain(USUAL_MODE, count)), scenes.case(USUAL_MODE, count)
        yield from race("cursor move, bare background, C", case, solid, over_background(solid))
    for name, packets in scenes.recordings():
        solid = Layers(scenes.plain(USUAL_MODE, 30))
        yield from race("recording, C", name, solid, solid.recorded(packets))


def over_background(layers: Layers) -> Script:
    """The cursor goes along the bottom of the screen, which no window reaches."""
    y = layers.mode.height - scenes.BARE_ROWS
    return [[(*move[:3], y + move[3] % 3), rest] for move, rest in layers.cursor_moves()]


def race(
    work: str, case: str, layers: Layers, script: Script, simd: bool = True
) -> Iterator[Comparison]:
    for peer, name in PEERS.items():
        ours, theirs = Stage("kernel", layers, simd), Stage(peer, layers, simd)
        check_same_frames(ours, theirs, script)
        yield Comparison(work, case, name, ours.timer(script), theirs.timer(script))


def against_limit(work: str, case: str, layers: Layers, script: Script, name: str) -> Comparison:
    timers = (Stage(compositor, layers).timer(script) for compositor in ("kernel", "limit"))
    return Comparison(work, case, name, *timers, Against.LIMIT)
