"""Faults that hobby OSes really have, in pixels and windows. The decoder's are with its tests."""

import numpy as np
import pytest

import wsbe
from tests.support.watching import assert_equals_repaint, plain_window


def memory_with_one_pixel(mode, color, x, y, **options):
    sim = wsbe.Simulator(mode, **options)
    sim.desktop.set_background(0)
    sim.desktop.create_window(x, y, 1, 1, color, decorated=False)
    return sim, sim.framebuffer.memory


def test_24_bits_take_three_bytes():
    sim = wsbe.Simulator("64x48x24")
    sim.framebuffer.memory[:] = 0xEE
    sim.desktop.create_window(1, 0, 1, 1, 0x112233, decorated=False)
    sim.desktop.create_window(63, 47, 1, 1, 0x112233, decorated=False)
    memory = sim.framebuffer.memory
    assert bytes(memory[2:7]) == bytes.fromhex("EE 33 22 11 EE")
    assert bytes(memory[-4:]) == bytes.fromhex("EE 33 22 11")
    assert len(memory) == 64 * 48 * 3


@pytest.mark.parametrize(
    ("depth", "order", "red"),
    [(32, "bgr", "0000FF00"), (32, "rgb", "FF000000"), (16, "bgr", "00F8"), (15, "bgr", "007C")],
)
def test_channel_order(depth, order, red):
    sim, memory = memory_with_one_pixel(f"64x48x{depth}", 0xFF0000, 0, 0, order=order)
    assert bytes(memory[: len(red) // 2]) == bytes.fromhex(red)
    assert sim.screenshot()[0, 0].tolist() == [255, 0, 0]


def test_padding_is_never_written():
    sim, memory = memory_with_one_pixel("1366x768x32", 0x112233, 0, 1, pitch=5504)
    assert bytes(memory[5504:5507]) == bytes.fromhex("33 22 11")
    padding = memory.reshape(768, 5504)[:, 1366 * 4 :]
    padding[...] = 0xEE
    sim.desktop.create_window(1200, 100, 400, 300).move_to(1190, 600)
    sim.mouse.move_to(1365, 767)
    sim.desktop.repaint()
    sim.screenshot()
    assert (padding == 0xEE).all()


def test_a_window_off_the_top_left_does_not_wrap_round():
    sim = wsbe.Simulator("64x48x32")
    sim.desktop.create_window(-5, -5, 20, 20, 0xFF0000, decorated=False)
    red = (sim.screenshot() == (255, 0, 0)).all(axis=-1)
    assert red.sum() == red[:15, :15].sum() == 225


@pytest.mark.parametrize("at", [(100, 60), (0, 0), (199, 0), (0, 119), (199, 119)])
def test_the_cursor_leaves_no_trail_over_a_window_that_repaints(at):
    sim = wsbe.Simulator("200x120x32", pointer=at)
    window = plain_window(sim, 0, 0, 200, 120)
    sim.screenshot()
    window.pixels[...] = np.arange(200 * 120).reshape(120, 200) * 577
    sim.mouse.move_to(70, 30)
    assert_equals_repaint(sim)


@pytest.fixture
def sim():
    return wsbe.Simulator("640x480x32", pointer=(110, 120))


@pytest.fixture
def window(sim):
    return sim.desktop.create_window(100, 100, 50, 50, 0xFF0000, decorated=False)


def test_the_pointer_outruns_the_drag(sim, window):
    sim.feed(bytes.fromhex("09 00 00  09 C8 00"))
    assert (window.x, window.y) == (300, 100)
    sim.feed(bytes.fromhex("08 00 00  08 05 00"))
    assert (window.x, window.y) == (300, 100)


def test_a_release_in_motion_moves_the_pointer_alone(sim, window):
    sim.feed(bytes.fromhex("09 00 00  08 05 00"))
    assert (sim.pointer, window.x) == ((115, 120), 100)


def test_a_press_in_motion_grabs_where_the_motion_ends(sim, window):
    sim.feed(bytes.fromhex("09 05 00  09 01 00"))
    assert (sim.pointer, window.x) == ((116, 120), 101)


@pytest.mark.parametrize("button", ["left", "right", "middle"])
def test_every_button_raises_and_drags(sim, window, button):
    other = sim.desktop.create_window(130, 130, 50, 50, 0x00FF00, decorated=False)
    sim.mouse.drag((110, 120), (115, 127), button)
    assert (window.x, window.y) == (105, 107)
    assert sim.desktop.windows == [other, window]


def test_a_drag_goes_on_until_all_buttons_are_up(sim, window):
    sim.feed(bytes.fromhex("09 00 00  0A 01 00  0A 01 00  08 01 00  08 01 00"))
    assert window.x == 102


def test_a_drag_that_began_on_the_background_moves_nothing(sim, window):
    sim.mouse.drag((50, 120), (140, 120), steps=30)
    assert (window.x, window.y) == (100, 100)


def test_a_hot_plug_ends_a_drag(sim, window):
    sim.feed(bytes.fromhex("09 00 00  AA 00  08 05 00"))
    assert (sim.pointer, window.x, sim.packets) == ((115, 120), 100, 2)
    assert not sim.desktop.input.buttons


def test_half_a_packet_is_dropped_after_silence(sim):
    sim.feed(bytes.fromhex("08 05"))
    sim.wait(0.6)
    sim.feed(bytes.fromhex("08 01 00"))
    assert (sim.pointer, sim.bytes_skipped) == ((111, 120), 2)
