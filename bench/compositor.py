"""One mouse packet in C: the kernel against repaint, pixman, tuned pixman and memcpy."""

from collections.abc import Iterator

from bench import scenes
from bench.harness import Comparison
from bench.scenes import SIZES, USUAL_MODE
from bench.stage import Layers, Script, Stage, check_same_frames

NEAR_LIMIT = 1 / 1.1
STRESS_SIZES = [(mode, count) for mode, count in SIZES if count <= 30]
PEER_NAMES = {"tuned_pixman": "tuned pixman"}


def comparisons() -> Iterator[Comparison]:
    for mode, count in SIZES:
        case = scenes.case(mode, count)
        slow = {"repaint": None} if mode == USUAL_MODE else {}
        solid = Layers(scenes.plain(mode, count))
        yield from race("cursor move", case, solid, solid.cursor_moves(), pixman=3, **slow)
        yield from race("drag, solid", case, solid, solid.drag(), pixman=8, tuned_pixman=2, **slow)
        yield against_limit("drag, solid", case, solid, solid.drag(), "bare stores", None)
        yield from race("raise, solid", case, solid, solid.raises(), pixman=0.7, **slow)
        noise = Layers(scenes.plain(mode, count, noise=True))
        yield from race("drag, noise", case, noise, noise.drag(), pixman=1.3, tuned_pixman=None)
        yield from race("raise, noise", case, noise, noise.raises(), pixman=0.7, tuned_pixman=None)
        if mode.endswith("x32"):
            yield against_limit("drag, noise", case, noise, noise.drag())
    for mode in (mode for mode in scenes.MODES if mode.endswith("x32")):
        pile = Layers(scenes.pile(mode))
        yield against_limit("raise, noise", f"{mode}, 3 in a pile", pile, pile.raises())
    for mode, count in STRESS_SIZES:
        case, stress = scenes.case(mode, count), Layers(scenes.stress(mode, count))
        yield from race("drag, stress", case, stress, stress.drag(), pixman=2, tuned_pixman=None)
        yield from race("raise, stress", case, stress, stress.raises(), pixman=2, tuned_pixman=None)
    for name, packets in scenes.recordings():
        solid = Layers(scenes.plain(USUAL_MODE, 30))
        script = solid.recorded(packets)
        yield from race("recording", name, solid, script, pixman=2, tuned_pixman=None)


def race(
    work: str, case: str, layers: Layers, script: Script, simd: bool = True, **peers: float | None
) -> Iterator[Comparison]:
    """A row for each peer, which is given by its name in C, with its target."""
    for peer, target in peers.items():
        ours, theirs = Stage("kernel", layers, simd), Stage(peer, layers, simd)
        # A repaint takes as long whatever has changed, so two packets will do.
        their_script = script[:2] if peer == "repaint" else script
        check_same_frames(ours, theirs, their_script)
        timers = ours.timer(script), theirs.timer(their_script)
        yield Comparison(f"{work}, C", case, PEER_NAMES.get(peer, peer), *timers, target)


def against_limit(
    work: str,
    case: str,
    layers: Layers,
    script: Script,
    peer: str = "memcpy",
    target: float | None = NEAR_LIMIT,
) -> Comparison:
    timers = (Stage(compositor, layers).timer(script) for compositor in ("kernel", "limit"))
    return Comparison(f"{work}, C", case, peer, *timers, target)
