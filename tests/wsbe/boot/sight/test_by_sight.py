"""An OS is worked by sight. Its own variables tell where its pointer has gone."""

import random
import struct
from contextlib import closing, contextmanager

import numpy as np
import pytest

import wsbe
from tests.support.example import export_example, make
from tests.support.kernels import RED, build_check_os, build_os, picture
from tests.support.toolchains import run
from wsbe import Rect

full = pytest.mark.full


def variable(pc, name):
    """An int of the OS, which has no paging."""
    (line,) = (
        line for line in run("nm", pc.options.image).splitlines() if line.endswith(f" {name}")
    )
    return read(pc, int(line.split()[0], 16))


def read(pc, address):
    pc.screenshot()
    return struct.unpack("<i", pc.system.machine.qemu.read_memory(address, 4))[0]


def pointer(pc):
    return variable(pc, "pointer_x"), variable(pc, "pointer_y")


def example_pointer(pc):
    return read(pc, variable(pc, "pointer_x_at")), read(pc, variable(pc, "pointer_y_at"))


def targets(count, width, height):
    """The corners, a point on each edge, and then any."""
    choose, right, bottom = random.Random(count).randrange, width - 1, height - 1
    corners = [(right, bottom), (0, 0), (right, 0), (0, bottom)]
    edges = [
        (0, choose(height)),
        (right, choose(height)),
        (choose(width), 0),
        (choose(width), bottom),
    ]
    return [*corners, *edges, *((choose(width), choose(height)) for _ in range(count - 8))]


@contextmanager
def check_os(words, **options):
    with closing(wsbe.BootedOS(build_check_os(), append=words, **options)) as pc:
        yield pc


@pytest.fixture(scope="module")
def booted_example(tmp_path_factory):
    folder = export_example(tmp_path_factory.mktemp("example"))
    with (folder / "portable.c").open("a") as source:
        source.write("int32_t *pointer_x_at = &desktop.x, *pointer_y_at = &desktop.y;\n")
    # The arrow's white edge reaches one pixel past its tip.
    with wsbe.BootedOS(make(folder, "portable"), hot_spot=(1, 1)) as pc:
        yield pc


@pytest.fixture
def example(booted_example):
    booted_example.start_over()
    return booted_example


@full
def test_a_blended_cursor_that_changes_shape_goes_anywhere(example):
    for target in targets(100, 1024, 768):
        example.mouse.move_to(target)
        assert example_pointer(example) == example.pointer == target


@full
def test_a_window_is_resized_and_dragged_as_in_the_simulator(example):
    sim = wsbe.Simulator(scene="portable")
    for machine in (example, sim):
        machine.mouse.drag((498, 244), (640, 300))
        machine.mouse.drag((700, 390), (400, 60), steps=5)
        machine.mouse.click(300, 300)
    assert np.array_equal(example.screenshot(), sim.screenshot())


@full
def test_a_cursor_that_has_another_shape_all_over_the_screen_keeps_its_hot_spot(example):
    example.mouse.double_click(700, 390)
    for target in ((500, 400), (900, 700), (300, 15), (20, 500)):
        example.mouse.move_to(target)
        assert example_pointer(example) == target


@pytest.mark.parametrize(
    ("words", "count"),
    [
        ("acceleration shapes hover clock", 9),
        *(
            pytest.param(words, 12, marks=full)
            for words in (
                *("acceleration", "half-speed", "speed-limit small", "xor clock readout", "lag"),
                *("square camouflage", "trails", "direction", "first-move", "late-cursor corner"),
                *("dropped-move", "sign", "wrap", "spinner", "with-wheel", "loop small"),
            )
        ),
        pytest.param("flicker small", 8, marks=full),
    ],
)
def test_the_pointer_arrives(words, count):
    with check_os(words) as pc:
        height, width, _ = pc.screenshot().shape
        for target in targets(count, width, height):
            pc.mouse.move_to(*target)
            assert pointer(pc) == target


@full
def test_a_cursor_of_text_cells_arrives_in_a_rectangle():
    with check_os("text") as pc:
        pc.mouse.click(Rect(9 * 70, 16 * 3, 9, 16))
        assert pointer(pc) == (70, 3)
        with pytest.raises(wsbe.InputError, match=r"only as near as \(99, 96\)"):
            pc.mouse.move_to(102, 100)


@pytest.fixture(scope="module")
def booted_plain():
    with closing(wsbe.BootedOS(build_os(), append="+log +menu", hot_spot=(3, 4))) as pc:
        yield pc


@pytest.fixture
def plain(booted_plain):
    booted_plain.start_over()
    return booted_plain


def test_the_os_gets_only_the_packets_that_arrive(plain):
    plain.mouse.move_to(63, 54)
    assert np.array_equal(plain.screenshot(), picture(60, 50))
    received = [line.split()[1] for line in plain.serial.splitlines() if line.startswith("m ")]
    assert len(received) == 3 * plain.packets <= 6


def test_a_place_out_of_reach_is_an_error_and_nothing_moves(plain):
    with pytest.raises(wsbe.InputError, match=r"\(319, 50\): .* only as near as \(314, 50\)"):
        plain.mouse.click(319, 50)
    with pytest.raises(wsbe.InputError, match="not on a screen of 320x200"):
        plain.mouse.move_to(320, 50)
    assert plain.packets == 0 and np.array_equal(plain.screenshot(), picture(160, 100))


def test_a_drag_holds_its_button_all_the_way(plain):
    plain.mouse.drag((163, 104), (40, 30), steps=3)
    first_bytes = [int(line.split()[1], 16) for line in plain.serial.splitlines()[2::3]]
    assert [byte & 1 for byte in first_bytes] == [1, 1, 1, 1, 0]
    assert np.array_equal(plain.screenshot(), picture(37, 26))


def test_the_cursor_hides_nothing_and_is_no_picture(plain):
    assert plain.find(np.full((8, 8, 3), 255, np.uint8)) is None
    plain.mouse.click(3, 196)
    plain.mouse.move_to(117, 40)
    corner = picture(0, 0)[20:30, 20:30]
    corner[5:, :5] = RED
    assert plain.wait_for(corner) == (115, 35, 10, 10)
    corner[6, 3] = 0
    assert plain.find(corner) is None


def test_each_wait_for_a_text_needs_one_more_of_it(plain):
    plain.wait_for(serial="desktop")
    with pytest.raises(TimeoutError, match=r"did not show 'desktop' again in 0\.1 s"):
        plain.wait_for(serial="desktop", timeout=0.1)
    plain.start_over()
    plain.wait_for(serial="desktop", timeout=0)


@full
def test_a_highlighted_button_is_found_under_the_cursor():
    with check_os("hover") as pc:
        lit = np.full((24, 60, 3), (0xFF, 0xCC, 0), np.uint8)
        pc.mouse.move_to(100, 400)
        assert pc.find(lit) is None
        pc.mouse.move_to(330, 240)
        assert pc.find(lit) == (300, 234, 60, 24)


@full
def test_a_picture_that_comes_late_is_waited_for():
    with check_os("late-desktop", ready_after=0.5) as pc:
        window = np.full((160, 160, 3), (0x99, 0x66, 0x33), np.uint8)
        assert pc.find(window) is None
        assert pc.wait_for(window) == (80, 60, 160, 160)
        assert 500_000 < pc.now < 1_000_000


@full
def test_a_new_video_mode_is_learnt():
    with closing(wsbe.BootedOS(build_os())) as pc:
        pc.mouse.move_to(50, 60)
        pc.keyboard.tap("enter")
        pc.mouse.move_to(200, 150)
        assert pc.screenshot().shape == (480, 640, 3)
        assert (variable(pc, "x"), variable(pc, "y")) == (200, 150)


@full
def test_a_crash_on_the_way_is_the_oss_failure():
    with check_os("no-clip") as pc, pytest.raises(wsbe.OSFailed, match="at packet"):
        pc.mouse.move_to(300, 475)


@full
def test_a_dead_os_is_not_waited_for():
    with closing(wsbe.BootedOS(build_os(), append="+early +panic")) as pc:
        pc.wait_for(serial="out of luck")
        with pytest.raises(wsbe.OSFailed, match="halted with interrupts off"):
            pc.wait_for(serial="desktop")


@full
def test_without_a_cursor_the_error_says_so():
    with check_os("no-cursor") as pc, pytest.raises(wsbe.InputError, match="no cursor follows"):
        pc.mouse.move_to(5, 5)
