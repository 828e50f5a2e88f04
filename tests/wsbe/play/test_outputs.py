import zlib

import numpy as np
import pytest
from PIL import Image, ImageSequence

import wsbe
from fakeos.errors import InputError
from tests.support.hands import Report, hand, stream
from tests.support.sessions import replay
from wsbe.play.outputs import Outputs
from wsbe.play.recorder import recording
from wsbe.traces import open_trace
from wsbe.traces.formats.chunk import Chunk, Device, Header

STEP = Chunk(Device.MOUSE, stream([Report(20, 5)]))


def crc(sim):
    return f"{zlib.crc32(sim.screenshot().tobytes()):08x}"


@pytest.mark.parametrize("mode", ["333x211x16", "320x208x24", "40x7x32"])
def test_each_hash_is_that_of_the_whole_frame(tmp_path, mode):
    reports, twin, expected = hand(1), wsbe.Simulator(mode, "tutorial"), []
    for report in reports:
        twin.feed(stream([report]))
        expected.append(crc(twin))
    chunks, hashes = [Chunk(Device.MOUSE, stream(reports))], tmp_path / "hashes"
    assert replay(wsbe.Simulator(mode, "tutorial"), chunks, Outputs(frame_hashes=hashes))
    assert hashes.read_text().split() == expected


def test_a_recording_replays_to_the_same_frame_timers_and_keys_included(tmp_path):
    def build(desktop):
        window = desktop.create_window(10, 10, 60, 40, color=0x112233, decorated=False)
        desktop.timers.every(0.25, lambda: window.move_to(window.x + 1, window.y))

    live = wsbe.Simulator("320x200", build)
    with (tmp_path / "a.trace").open("wb") as file, recording(live, file, Header()):
        live.mouse.drag((20, 20), (100, 90))
        live.keyboard.type("hi")
        live.wait(3)
    again = wsbe.Simulator("320x200", build)
    with open_trace(tmp_path / "a.trace") as trace:
        replay(again, trace, Outputs())
    assert (crc(again), again.frames) == (crc(live), live.frames)


def failing(error):
    yield from [STEP] * 3
    raise error


def test_an_error_in_a_handler_still_saves_the_picture(tmp_path):
    sim, outputs = wsbe.Simulator("320x200"), Outputs(screenshot=tmp_path / "a.png")
    with pytest.raises(RuntimeError):
        replay(sim, failing(RuntimeError()), outputs)
    assert np.array_equal(Image.open(outputs.screenshot), sim.screenshot())


def test_bad_input_leaves_the_files_as_they_were(tmp_path):
    (tmp_path / "hashes").write_text("precious")
    outputs = Outputs(screenshot=tmp_path / "a.png", frame_hashes=tmp_path / "hashes")
    with pytest.raises(InputError):
        replay(wsbe.Simulator("320x200"), failing(InputError()), outputs)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["precious"]


def test_a_gif_of_many_colours_has_no_trails(tmp_path):
    there_and_back = stream([Report(9, 5)] * 12 + [Report(-9, -5)] * 12)
    chunks = [Chunk(Device.MOUSE, there_and_back, None)]
    replay(wsbe.Simulator("640x480", "desktop"), chunks, Outputs(gif=tmp_path / "a.gif"))
    with Image.open(tmp_path / "a.gif") as gif:
        frames = [np.array(frame.convert("RGB")) for frame in ImageSequence.Iterator(gif)]
    on_the_way = np.s_[275:330, 365:440]
    assert not np.array_equal(frames[0][on_the_way], frames[2][on_the_way])
    assert np.array_equal(frames[0][on_the_way], frames[-1][on_the_way])


def test_a_gif_shows_the_frames_for_as_long_as_they_lasted(tmp_path):
    twin = wsbe.Simulator("640x480", "tutorial")
    frames, chunks = [twin.screenshot()], [STEP._replace(time=t) for t in (100_000, 600_000)]
    for chunk in chunks:
        twin.play(chunk)
        frames.append(twin.screenshot())
    replay(wsbe.Simulator("640x480", "tutorial"), chunks, Outputs(gif=tmp_path / "a.gif"))
    with Image.open(tmp_path / "a.gif") as gif:
        shown = [
            (np.array(f.convert("RGB")), f.info["duration"]) for f in ImageSequence.Iterator(gif)
        ]
    assert [duration for _, duration in shown] == [100, 500, 2000]
    assert np.array_equal([picture for picture, _ in shown], frames)
