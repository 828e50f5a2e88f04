"""The benchmark's peers in C draw the kernel's frames, and its check notices if they do not."""

import pytest

from bench import scenes
from bench.harness import MissingTool
from bench.native import peer_flags
from bench.pixels import Easel, Kind, small_operations
from bench.stage import Layers, Stage, check_same_frames


@pytest.fixture(autouse=True, scope="module")
def _pixman():
    try:
        peer_flags("pixman")
    except MissingTool as missing:
        pytest.skip(str(missing))


@pytest.mark.parametrize("mode", ["640x480x16", "640x480x24", "640x480x32"])
def test_compositors_draw_the_same_frames(mode):
    peers = ["pixman", "tuned_pixman"]
    for sim in (scenes.plain(mode, 12), scenes.plain(mode, 12, noise=True), scenes.stress(mode, 6)):
        layers = Layers(sim)
        script = layers.cursor_moves()[:8] + layers.drag()[:8] + layers.raises()
        for peer in peers:
            ours, theirs = Stage("kernel", layers), Stage(peer, layers)
            check_same_frames(ours, theirs, script, samples=len(script))


def test_a_stage_replays_what_the_simulator_drew():
    sim = scenes.plain("1024x768x32", 12)
    layers = Layers(sim)
    stage, (_, packets) = Stage("kernel", layers), next(scenes.recordings())
    stage.play(layers.recorded(packets))
    assert (stage.framebuffer.to_rgb() == sim.screenshot()).all()


def test_a_peer_that_draws_other_frames_is_refused():
    layers = Layers(scenes.pile("640x480x32"))
    with pytest.raises(AssertionError, match="frames differ"):
        check_same_frames(Stage("kernel", layers), Stage("limit", layers), layers.drag())


def test_pixman_and_sdl_agree_on_the_small_operations():
    small = list(small_operations())
    assert {each.kind for each in small} == {Kind.GLYPHS, Kind.BLEND}
    for operation in small:
        easel = Easel(operation)
        easel.pixman()  # Each raises if its picture is not the kernel's.
        easel.sdl()
