import zlib

import numpy as np
import pytest

import wsbe
from tests.support.tools import DATA
from tests.support.watching import pixels_touched, plain_window

TRACE = DATA / "reference" / "drag.ps2"


def test_every_frame_is_the_original_tutorials():
    sim, hashes = wsbe.Simulator(scene="tutorial"), []
    sim.on_frame.append(lambda _: hashes.append(f"{zlib.crc32(sim.screenshot()):08x}"))
    sim.feed(TRACE.read_bytes())
    assert hashes == (DATA / "reference" / "drag.crc32").read_text().split()
    assert sim.frames == sim.packets == 1010


@pytest.mark.parametrize("cut", [1, 2, 7, 1000])
def test_bytes_may_be_cut_anywhere(cut):
    sim, data = wsbe.Simulator(scene="tutorial"), memoryview(TRACE.read_bytes())
    for start in range(0, len(data), cut):
        sim.feed(data[start : start + cut])
    assert (sim.pointer, sim.bytes_skipped) == ((928, 11), 0)
    assert [window.origin for window in sim.desktop.windows] == [(469, 0), (451, 125), (247, 0)]


def test_replay_reads_a_trace():
    sim = wsbe.Simulator()
    sim.replay(DATA / "traces" / "serial.log")
    assert sim.pointer == (512 - 154, 384 + 37)


def test_a_cursor_move_writes_few_pixels():
    sim = wsbe.Simulator(scene="tutorial")
    touched, counted = pixels_touched(sim, lambda: sim.feed(b"\x08\x02\x00"))
    assert touched.sum() == counted <= 120


def test_dragging_a_solid_window_writes_its_edges_only():
    sim = wsbe.Simulator(scene="tutorial")
    sim.mouse.move_to(450, 400)
    sim.mouse.press()
    touched, counted = pixels_touched(sim, lambda: sim.mouse.move_by(3, 2))
    assert 2 * (400 * 400 - 397 * 398) <= touched.sum() == counted <= 4500


def test_a_raise_writes_only_what_was_hidden():
    sim = wsbe.Simulator(scene="tutorial")
    touched, counted = pixels_touched(sim, sim.desktop.windows[1].raise_)
    assert touched.sum() == counted == 200 * 400


def test_a_hot_plug_in_a_trace_leaves_the_scripts_mouse_its_wheels():
    sim, wheels = wsbe.Simulator(), []
    sim.desktop.input.mouse_listeners.add(wheels.append)
    sim.feed(b"\xaa\0", protocol=4)
    sim.mouse.scroll(1, -1)
    assert [(event.notches, event.sideways) for event in wheels] == [(1, 0), (0, -1)]


def test_feed_keeps_its_own_packet_size():
    sim = wsbe.Simulator(pointer=(0, 0))
    sim.feed(b"\x08\x01")
    sim.mouse.move_by(10, 0)
    sim.feed(b"\x00")
    sim.feed(b"\x08\x64\x00\xff", protocol=3)
    assert (sim.pointer, sim.packets, sim.bytes_skipped) == ((111, 0), 3, 0)


def test_a_script_reaches_any_pixel_and_stops_at_the_edges():
    sim = wsbe.Simulator("3840x2160x16")
    for target, reached in [((0, 0),) * 2, ((3839, 7),) * 2, ((-50, 10**12), (0, 2159))]:
        sim.mouse.move_to(*target)
        assert sim.pointer == reached


def test_timers_run_on_the_inputs_clock():
    sim, fired = wsbe.Simulator("64x48x32"), []
    timers = sim.desktop.timers
    ticking = timers.every(0.025, lambda: fired.append(timers.now))
    timers.after(0.03, lambda: fired.append("once"))
    sim.feed(b"\x08\x00\x00" * 5)
    assert fired == [0.025, "once", 0.05]
    ticking.cancel()
    sim.wait(10)
    assert (len(fired), timers.now, sim.next_wake) == (3, 10.05, None)


def test_pixels_of_its_own_show_at_once_and_outlive_a_resize():
    sim = wsbe.Simulator("64x48x32", pointer=(63, 47))
    window = plain_window(sim, 2, 3, 20, 10)
    window.pixels[4:6, 15:] = 0x102030
    window.resize(5, 5)
    sim.screenshot()
    window.resize(30, 20)
    painted = (sim.screenshot() == (0x10, 0x20, 0x30)).all(axis=-1)
    assert painted.sum() == painted[7:9, 17:22].sum() == 10


def test_a_closed_window_cannot_touch_the_one_that_took_its_layer():
    sim = wsbe.Simulator("64x48x32")
    closed = plain_window(sim, 0, 0, 9, 9)
    closed.close()
    window = plain_window(sim, 0, 0, 9, 9)
    frame = sim.screenshot()
    closed.move_to(20, 20)
    closed.raise_()
    closed.resize(30, 30)
    closed.close()
    np.testing.assert_array_equal(sim.screenshot(), frame)
    assert sim.desktop.windows == [window]


@pytest.mark.parametrize(
    ("misuse", "cause"),
    [
        (lambda sim: sim.desktop.create_window(0, 0, 0, 5), "at least 1"),
        (lambda sim: sim.desktop.create_window(0, 0, 9000, 5), "at most 8192"),
        (lambda sim: sim.desktop.create_window(2**31, 0, 5, 5), "32 bits"),
        (lambda sim: sim.desktop.create_window(0, 0, 5, 5, "red"), "0xRRGGBB"),
        (lambda sim: sim.desktop.create_window(0, 0, 5, 5, -1), "0xRRGGBB"),
        (lambda sim: sim.desktop.create_window(0, 0, 5, 5, opacity=2), "from 0 to 1"),
        (lambda sim: sim.desktop.create_window(0, 0, 5, 5, shape=np.ones((2, 2), bool)), "shape"),
        (lambda sim: sim.feed(b"", protocol=2), "0, 3 or 4"),
        (lambda sim: sim.mouse.click(button="thumb"), "thumb"),
        (lambda sim: sim.keyboard.type("a☃"), "☃"),
        (lambda sim: sim.keyboard.tap("shift", "hyper"), "hyper"),
        (lambda sim: sim.wait(-1), "-1"),
    ],
)
def test_misuse_is_named_and_changes_nothing(misuse, cause):
    sim = wsbe.Simulator("64x48x32")
    with pytest.raises(wsbe.InputError, match=cause):
        misuse(sim)
    assert (sim.desktop.windows, sim.pixels_written, sim.desktop.input.keys) == ([], 0, set())


def test_a_click_lets_the_button_go_even_if_a_handler_raises():
    sim = wsbe.Simulator("64x48x32")
    plain_window(sim, 0, 0, 64, 48).on_mouse_down = lambda event: 1 / 0
    with pytest.raises(ZeroDivisionError):
        sim.mouse.click(5, 5)
    assert not sim.desktop.input.buttons
