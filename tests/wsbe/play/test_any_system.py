"""Every output works for a system that the player knows nothing about."""

import json
import sys
import zlib

import numpy as np
import pytest
from PIL import Image, ImageSequence

from fakeos.errors import InputError
from tests.support.made_up import ENTER, ESCAPE, LARGE, SMALL, MadeUp, picture
from tests.support.sessions import replay
from tests.support.xvfb import eventually, xvfb  # noqa: F401
from wsbe.desktop.inspector import Inspector
from wsbe.play.outputs import Outputs
from wsbe.play.player import Player
from wsbe.play.session import Session
from wsbe.traces import open_trace
from wsbe.traces.formats.chunk import Chunk, Device

RIGHT = b"\x08\x03\x00"
TRACE = [
    Chunk(Device.MOUSE, RIGHT, 100_000),
    Chunk(Device.KEYBOARD, ENTER, 200_000),
    Chunk(Device.MOUSE, RIGHT, 300_000),
    Chunk(Device.KEYBOARD, ENTER, 400_000),
]
FRAMES = [picture(SMALL, 6), picture(LARGE, 6), picture(LARGE, 12), picture(SMALL, 12)]


def test_hashes_screenshot_and_json(tmp_path, capsys):
    outputs = Outputs(tmp_path / "a.png", frame_hashes=tmp_path / "hashes", json=True)
    assert replay(Player(MadeUp()), TRACE, outputs)
    labels = ["", "key ", "", "key "]
    expected = [f"{label}{zlib.crc32(f):08x}" for label, f in zip(labels, FRAMES, strict=True)]
    assert outputs.frame_hashes.read_text().splitlines() == expected
    assert np.array_equal(Image.open(outputs.screenshot), FRAMES[-1])
    summary = json.loads(capsys.readouterr().out)
    assert [summary[key] for key in ("packets", "frames", "pointer", "column")] == [2, 4, None, 12]
    assert replay(Player(MadeUp()), TRACE, Outputs(expect=outputs.frame_hashes))


def test_a_gif_has_room_for_every_mode(tmp_path):
    replay(Player(MadeUp()), TRACE, Outputs(gif=tmp_path / "a.gif"))
    with Image.open(tmp_path / "a.gif") as gif:
        assert gif.size == LARGE
        shown = [np.array(frame.convert("RGB")) for frame in ImageSequence.Iterator(gif)]
    distinct = list({frame.tobytes(): frame for frame in shown}.values())
    for frame, expected in zip(distinct, [picture(SMALL, 0), *FRAMES], strict=True):
        height, width, _ = expected.shape
        assert np.array_equal(frame[:height, :width], expected)
    assert not distinct[-1][SMALL[1] :].any()


def test_only_gaps_too_short_to_settle_are_stretched():
    player = Player(MadeUp())
    for time, data in [(1, RIGHT), (2, RIGHT[:1]), (3, RIGHT[1:]), (100, RIGHT)]:
        player.play(Chunk(Device.MOUSE, data, time * 1000))
    assert player.system.heard == [
        (1000, "08 03 00"), (21_000, "08"), (22_000, "03 00"), (119_000, "08 03 00"),
    ]  # fmt: skip


def test_a_window_gives_each_byte_at_the_time_that_a_plain_replay_does(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    paced = [Chunk(Device.MOUSE, RIGHT[at : at + 1], 1000 * (at + 1)) for at in range(3)]
    for outputs in (Outputs(), Outputs(show=True)):
        player = Player(MadeUp())
        replay(player, paced, outputs)
        assert player.system.heard == [(1000, "08"), (2000, "03"), (3000, "00")]


def test_a_window_gives_a_log_with_faults_as_a_plain_replay_does(monkeypatch, tmp_path):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    (tmp_path / "log").write_text("08 03 00\n" * 6)
    plain, shown = Player(MadeUp()), Player(MadeUp())
    for player, outputs in ((plain, Outputs()), (shown, Outputs(show=True))):
        with open_trace(tmp_path / "log") as trace:
            Session(player, outputs, trace=trace, faults="1,lost,every=2").run()
    assert shown.system.heard == plain.system.heard != []


def test_a_script_moves_by_counts_and_starts_over():
    player = Player(MadeUp())
    player.mouse.move_by(5, 0)
    assert np.array_equal(player.screenshot(), picture(SMALL, 10))
    with pytest.raises(InputError, match="move_by"):
        player.mouse.move_to(1, 1)
    player.start_over()
    assert (player.packets, player.now) == (0, 0)
    assert np.array_equal(player.screenshot(), picture(SMALL, 0))


def test_the_damage_and_packet_views_need_no_desktop(tmp_path):
    for view in ("damage", "packets"):
        player, outputs = Player(MadeUp()), Outputs(tmp_path / f"{view}.png")
        replay(player, TRACE[:3], outputs, overlay=Inspector(player, [view]))
        assert (np.asarray(Image.open(outputs.screenshot)) != FRAMES[2]).any()
    with pytest.raises(InputError, match="one of damage, packets"):
        Inspector(player, ["index"])


def test_a_failure_is_reported_with_its_last_frame(tmp_path, capsys):
    trace = [*TRACE[:2], Chunk(Device.KEYBOARD, ESCAPE, 300_000), *TRACE[2:]]
    assert not replay(Player(MadeUp()), trace, Outputs(tmp_path / "a.png"))
    assert "it fell over" in capsys.readouterr().err
    assert np.array_equal(Image.open(tmp_path / "a.png"), FRAMES[1])


def test_the_live_window_works_without_capturing_the_mouse(xvfb, tmp_path):  # noqa: F811
    def comes_to_show(column):
        eventually(lambda: np.array_equal(xvfb.screenshot(window), picture(SMALL, column)))

    recording = tmp_path / "live.wsbe"
    command = sys.executable, "-m", "tests.support.made_up", recording, tmp_path / "hashes", "free"
    xvfb.xdotool("mousemove", 900, 700)
    process = xvfb.start(*command)
    window = xvfb.window("line the pointers up")
    xvfb.xdotool("mousemove", "--window", window, 10, 10, "click", 1)
    eventually(lambda: "mouse 09" in recording.read_text(), "the first click")
    xvfb.xdotool("mousemove", "--window", window, 15, 10)
    comes_to_show(10)
    # The way back does not count, and the click parts it from the move that does.
    back = "mousemove", "--window", window, 5, 10, "click", 1
    xvfb.xdotool("keydown", "ctrl+alt", *back, "keyup", "ctrl+alt")
    xvfb.xdotool("mousemove", "--window", window, 8, 10)
    comes_to_show(16)
    process.terminate()
    assert process.communicate(timeout=30) == ("", "")


def test_the_live_window_follows_the_mode_and_captures_the_mouse(xvfb, tmp_path):  # noqa: F811
    def comes_to_show(expected):
        eventually(lambda: np.array_equal(xvfb.screenshot(window), expected))

    recording, hashes = tmp_path / "live.wsbe", tmp_path / "hashes"
    process = xvfb.start(sys.executable, "-m", "tests.support.made_up", recording, hashes)
    window = xvfb.window("click to capture")
    xvfb.xdotool("key", "Return")
    comes_to_show(picture(LARGE, 0))
    xvfb.xdotool("mousemove", 10, 10, "click", 1)
    xvfb.window("Ctrl.Alt.G frees")
    xvfb.xdotool("mousemove_relative", 20, 0)
    comes_to_show(picture(LARGE, 40))
    xvfb.xdotool("key", "ctrl+alt+g")
    xvfb.window("click to capture")
    process.terminate()
    assert process.communicate(timeout=30) == ("", "")
    assert "mouse 09" not in recording.read_text()  # The click only captured the mouse.
    with open_trace(recording) as trace:
        assert replay(Player(MadeUp()), list(trace), Outputs(expect=hashes))
