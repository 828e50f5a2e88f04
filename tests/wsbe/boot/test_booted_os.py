"""What an OS receives and shows, through the Python API."""

import numpy as np
import pytest

import wsbe
from tests.support.kernels import RED, WHITE, build_os, picture

full = pytest.mark.full


def booted(words="", **options):
    return wsbe.BootedOS(build_os(), append=words, **options)


def received(pc, device):
    """The bytes that the OS has logged, and the microsecond of each."""
    rows = [line.split() for line in pc.serial.splitlines() if line.startswith(f"{device} ")]
    return bytes(int(row[1], 16) for row in rows), [int(row[2], 16) for row in rows]


def trace(folder, *lines):
    (folder / "trace.wsbe").write_text("\n".join(["wsbe-trace 1", *lines, ""]))
    return folder / "trace.wsbe"


@pytest.mark.parametrize("words", ["", "+poll", "+timer", "+wheel", "+slow", "+hpet", "+hpet-off"])
def test_a_picture_is_never_caught_half_drawn(words):
    with booted(words) as pc:
        pc.mouse.move_by(20, -30)
        assert np.array_equal(pc.screenshot(), picture(180, 70))
        pc.mouse.press()  # This takes the OS a hundred times as long as a move.
        assert np.array_equal(pc.screenshot(), picture(180, 70, RED))


def test_bytes_arrive_unchanged_at_their_times(tmp_path):
    lines = ["0.1 mouse 08 01 00", "0.35 mouse 00 c8 ff 02", "0.4 keyboard e0 48", "3 mouse 08 00"]
    with booted("+log") as pc:
        pc.replay(trace(tmp_path, *lines, "3.5 mouse 05"))
        data, times = received(pc, "m")
        keys, key_times = received(pc, "k")
    assert (data.hex(" "), keys.hex(" ")) == ("08 01 00 00 c8 ff 02 08 00 05", "e0 48")
    gaps = [time - times[0] for time in (times[3], key_times[0], times[7], times[9])]
    assert gaps == pytest.approx([250_000, 300_000, 2_900_000, 3_400_000], abs=20)


def test_only_a_short_gap_is_stretched(tmp_path):
    lines = [f"{time} mouse 08 01 00" for time in (0, 0.001, 0.101)]
    with booted("+log", settle=0.04) as pc:
        pc.replay(trace(tmp_path, *lines))
        times = received(pc, "m")[1][::3]
    assert np.diff(times) == pytest.approx([40_000, 100_000], abs=20)


@pytest.mark.parametrize(
    ("words", "expected"), [("", "080100 080000"), ("+wheel", "08010000 08000001")]
)
def test_packets_have_the_size_that_the_os_set_up(words, expected):
    with booted(f"+log {words}") as pc:
        pc.feed(bytes.fromhex("08 01 00"))
        pc.mouse.scroll(1)
        assert received(pc, "m")[0] == bytes.fromhex(expected)


def test_more_bytes_than_the_controller_holds_all_arrive():
    with booted("+log +blind", ready_on="desktop", settle=0.001) as pc:
        pc.feed(bytes(40) + b"\x08\x01\x01")
        assert received(pc, "m")[0] == bytes(40) + b"\x08\x01\x01"


def test_a_mouse_that_is_plugged_in_again_is_silent_until_enabled():
    for words, x in (("+hot-plug +wheel", 165), ("", 160)):
        with booted(words) as pc:
            pc.feed(bytes.fromhex("aa 00"))
            pc.wait(0.6)
            pc.feed(bytes.fromhex("08 05 00"))
            assert np.array_equal(pc.screenshot(), picture(x, 100))


def test_without_translation_keys_come_in_set_2():
    with booted("+log +set-2") as pc:
        pc.keyboard.tap("a")
        pc.keyboard.tap("up")
        assert received(pc, "k")[0].hex(" ") == "1c f0 1c e0 75 e0 f0 75"


def test_a_key_that_nobody_reads_blocks_the_mouse():
    with booted("+no-keys") as pc:
        pc.keyboard.tap("a")
        with pytest.raises(wsbe.OSFailed, match="key unread"):
            pc.mouse.move_by(5, 0)
            pc.screenshot()
        assert np.array_equal(pc.screenshot(), picture(160, 100))


def test_text_palette_and_direct_modes_all_show():
    with booted("+text") as pc:
        text = pc.screenshot()
        assert text.shape == (400, 720, 3)
        assert text[12 * 16 + 4, 40 * 9 + 4].tolist() == [168, 168, 168]
        for _ in range(5):  # QEMU's caret would blink.
            pc.wait(0.2)
            assert np.array_equal(pc.screenshot(), text)
        pc.keyboard.tap("enter")
        palette = pc.screenshot()
        assert palette.shape == (480, 640, 3)
        assert (tuple(palette[0, 0]), tuple(palette[100, 160])) == ((0, 255, 0), WHITE)
        pc.keyboard.tap("enter")
        assert np.array_equal(pc.screenshot(), picture(160, 100))


def test_starting_over_goes_back_to_the_snapshot_even_after_a_crash():
    with booted("+fault") as pc:
        pc.mouse.move_by(10, 0)
        pc.snapshot()
        for _ in range(2):
            with pytest.raises(wsbe.OSFailed, match="triple fault, at packet 4"):
                pc.mouse.move_by(0, 40, steps=8)
            assert np.array_equal(pc.screenshot(), picture(170, 115))
            pc.start_over()
            assert np.array_equal(pc.screenshot(), picture(170, 100))


def test_keys_before_get_past_a_login(tmp_path):
    with booted("+login", before=trace(tmp_path, "0 keyboard 1c", "0.1 keyboard 9c")) as pc:
        pc.mouse.move_by(5, 5)
        assert np.array_equal(pc.screenshot(), picture(165, 105))


def test_readiness_can_be_overruled():
    with booted("+log", ready_after=2) as pc:
        pc.feed(b"\x08\x00\x00")
        assert received(pc, "m")[1][0] == pytest.approx(2_010_000, abs=20)
    with pytest.raises(wsbe.InputError, match="has not shown 'welcome'"):
        booted("+early +panic", ready_on="welcome")


@pytest.mark.parametrize(
    ("words", "cause", "function"),
    [
        ("+reset", "reset the machine, at packet 5", None),
        ("+power-off", "turned the machine off, at packet 5", None),
        ("+panic", "halted with interrupts off, at packet 5", "panic"),
        ("+early +fault", "triple fault, before the first packet", "fault_here"),
        ("+no-mouse", r"never enabled the mouse \(command F4\), at packet 1", "os_main"),
        pytest.param("+remote", "asks the mouse for each packet", None, marks=full),
        pytest.param("+hang", "mouse byte unread", None, marks=full),
        pytest.param("+wild", "has left its memory", None, marks=full),
    ],
)
def test_a_failure_names_its_cause(words, cause, function):
    with pytest.raises(wsbe.OSFailed, match=cause) as failed, booted(words) as pc:
        pc.mouse.move_by(8, 0, steps=8)
        pc.screenshot()
    assert failed.value.serial[0] == "booting"
    assert function in (None, failed.value.function)


@pytest.mark.parametrize("depth", [16, 24, 32])
def test_reading_video_memory_gives_what_qemu_shows(depth):
    with booted(ready_on="desktop", settle=0.001) as pc:
        qemu, display = pc.system.machine.qemu, pc.system.machine.display
        # A padded mode that is panned right and down, as an OS that flips pages has it.
        for index, value in ((4, 0), (3, depth), (4, 0x41), (6, 400), (8, 8), (9, 30)):
            qemu.bus(f"outw 0x1ce {index}", f"outw 0x1cf {value}")
        qemu.write_memory(qemu.video_memory(), np.random.default_rng(depth).bytes(400_000))
        read = display.capture()
        assert read.mode.pitch == 400 * depth // 8
        assert np.array_equal(read.to_rgb(), display.dump().pixels)
