"""The exported example, booted in QEMU, shows what the simulator shows."""

import platform
import random
import shutil
import subprocess
import time

import numpy as np
import pytest

import wsbe
from tests.support.example import built_example, export_example, make
from tests.support.kernels import grub_disk
from tests.support.toolchains import cross_gcc
from tests.support.tools import DATA, need, run_wsbe
from wsbe.base.native_sources import NATIVE

READY = "# mouse ready"
PATIENCE = 40
full = pytest.mark.full


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    """To be built with whichever compiler the Makefile picks."""
    if platform.machine() != "x86_64":
        cross_gcc("i686")
    copy = shutil.copytree(built_example().parent, tmp_path_factory.mktemp("export") / "my os")
    example = copy / "example"
    for guest in ("raw_input.c", "kept_stack.c"):
        shutil.copy(NATIVE / "tests" / "boot" / guest, example)
    return example


def packet(dx, dy, buttons):
    return bytes([8 | buttons | (dx < 0) << 4 | (dy > 0) << 5, dx & 255, -dy & 255])


def gestures(simulator, count):
    """Mouse steps that go for a window, or miss, and drag it: at times into an edge."""
    chance = random.Random(count)
    height, width, _ = simulator.screenshot().shape

    def go_to(x, y, buttons):
        for _ in range(8):
            dx, dy = np.clip(np.subtract((x, y), simulator.pointer), -127, 127).tolist()
            if dx or dy:
                yield dx, dy, buttons

    while simulator.packets < count:
        window = chance.choice(list(simulator.desktop.windows))
        x, y = chance.randint(-20, window.width), chance.randint(-20, window.height)
        yield from go_to(window.x + x, window.y + y, 0)
        button = chance.choice([1, 1, 2, 4])
        for _ in range(4):
            yield chance.randint(-9, 9), chance.randint(-9, 9), button
        yield from go_to(chance.randint(-60, width + 60), chance.randint(-60, height + 60), button)
        yield chance.randint(-3, 3), chance.randint(-3, 3), 0


def assert_follows_the_simulator(pc, mode, count):
    simulator = wsbe.Simulator(mode=mode, scene="tutorial")
    places = set()
    for step in gestures(simulator, count):
        if simulator.packets % 7 == 0:
            pc.keyboard.tap("a")
        pc.feed(packet(*step))
        assert bytes.fromhex(pc.serial.splitlines()[-1]) == packet(*step)
        simulator.feed(packet(*step))
        same = np.array_equal(pc.screenshot(), simulator.screenshot())
        assert same, f"packet {simulator.packets}"
        places |= {(window.x, window.y) for window in simulator.desktop.windows}
    assert len(places) > count // 5
    return simulator


@pytest.mark.parametrize(
    ("mode", "pitch"),
    [
        ("640x480x32", 0),
        ("640x480x24", 0),
        ("640x480x16", 0),
        ("640x480x32", 2816),
        pytest.param("800x600x15", 0, marks=full),
        pytest.param("800x600x16", 1664, marks=full),
        pytest.param("1024x768x24", 3264, marks=full),
        pytest.param("1920x1080x32", 0, marks=full),
    ],
)
def test_every_dump_is_the_simulators_frame(example, mode, pitch):
    with wsbe.BootedOS(make(example, "desktop"), append=f"mode={mode} pitch={pitch}") as pc:
        assert_follows_the_simulator(pc, mode, 75)
        log = pc.serial
    width, _, depth = map(int, mode.split("x"))
    assert f"pitch {pitch or width * ((depth + 7) // 8)}," in log


@full
@pytest.mark.parametrize("loader", ["wsbe", "grub"])
def test_bare_metal_draws_the_tutorials_own_frames(example, loader, tmp_path):
    image = make(example, "desktop")
    if loader == "grub":
        image = grub_disk(tmp_path, image, mode="1024x768x32")
    trace, hashes = (DATA / "reference" / name for name in ("drag.ps2", "drag.crc32"))
    result = run_wsbe("boot", image, "--replay", trace, "--expect", hashes, cwd=tmp_path)
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.startswith("1,010 packets")


@full
@pytest.mark.parametrize("mode", ["1024x768x32", "800x600x24", "640x480x16"])
def test_the_loaders_framebuffer_is_used(example, mode, tmp_path):
    with wsbe.BootedOS(grub_disk(tmp_path, make(example, "desktop"), mode=mode)) as pc:
        assert_follows_the_simulator(pc, mode, 100)
        assert "from the loader" in pc.serial


@full
@pytest.mark.parametrize("compiler", ["clang", "i686", "x86_64"])
def test_any_compiler_will_do(compiler, tmp_path):
    need("clang", package="clang")
    need("ld.lld", package="lld")
    setting = f"CC={compiler if compiler == 'clang' else cross_gcc(compiler)}"
    example = export_example(tmp_path)
    make(example, "button", setting)
    with wsbe.BootedOS(make(example, "desktop", setting)) as pc:
        assert_follows_the_simulator(pc, "1024x768x32", 50)


def test_the_serial_log_replays(example, tmp_path):
    with wsbe.BootedOS(make(example, "desktop")) as pc:
        simulator = assert_follows_the_simulator(pc, "1024x768x32", 20)
        (tmp_path / "serial.log").write_text(pc.serial)
    replayed = wsbe.Simulator(scene="tutorial")
    replayed.replay(tmp_path / "serial.log")
    assert np.array_equal(replayed.screenshot(), simulator.screenshot())


def test_make_run_boots_in_the_mode_given(example):
    need("qemu-system-i386", package="qemu-system-x86")
    make(example, "desktop")
    command = ["make", "-C", example, "run", "MODE=800x600x16", "PITCH=1664"]
    command += ["QEMU_FLAGS=-display none -monitor stdio"]
    log = example / "serial.log"
    with subprocess.Popen(command, stdin=subprocess.PIPE) as running:
        deadline = time.monotonic() + PATIENCE
        while running.poll() is None and time.monotonic() < deadline:
            if log.exists() and READY in log.read_text():
                break
            time.sleep(0.02)
        running.communicate(b"quit\n", timeout=PATIENCE)
    assert running.returncode == 0
    assert log.read_text() == f"# 800x600x16, pitch 1664, from the Bochs registers\n{READY}\n"


def test_only_the_round_part_of_the_button_takes_a_click(example):
    def click(dx, dy):
        for step in [(dx, dy, 0), (0, 0, 1), (-dx, -dy, 0)]:
            pc.feed(packet(*step))
        return pc.screenshot()

    with wsbe.BootedOS(make(example, "button"), append="mode=640x480x32") as pc:
        off = click(-36, -30)  # Within the button's square, outside its circle.
        on = click(-26, -20)
        assert np.array_equal(click(-36, -30), on)
        assert np.array_equal(click(0, 40), off)
    assert (off[225, 320].tolist(), on[225, 320].tolist()) == ([193, 8, 63], [30, 158, 80])
    title = off[156:176, 200:440].reshape(-1, 3)
    assert 100 < (title == 255).all(axis=1).sum() < 400
    shadow = off[316:334, 320, 2].astype(int)
    assert shadow[0] < 200 and shadow[-1] == 255 and (np.diff(shadow) >= 0).all()


def test_raw_bytes_and_scancodes_have_a_queue_each(example):
    with wsbe.BootedOS(make(example, "raw_input"), ready_on="FA00\nFA\n", settle=0.01) as pc:
        pc.keyboard.tap("a")
        pc.keyboard.tap("up")
        pc.feed(packet(5, 3, 1))
        with pytest.raises(wsbe.OSFailed, match="halted") as failed:
            pc.wait(0.1)
    assert failed.value.serial[-3:] == [
        "2905FD",
        "1E9EE048E0C8",
        "# halted: main returned an error",
    ]


def test_a_callback_may_use_the_locals_of_main(example):
    with wsbe.BootedOS(make(example, "kept_stack"), ready_on=READY, settle=0.01) as pc:
        pc.feed(packet(1, 1, 0))
        assert "# still on main's stack" in pc.serial


@pytest.mark.parametrize(
    ("mode", "reason"), [("640x480x8", "the depth must be"), ("3840x2160x32", "does not fit")]
)
def test_an_impossible_mode_halts_with_a_reason(example, mode, reason):
    with wsbe.BootedOS(make(example, "desktop"), append=f"mode={mode}") as pc:
        assert reason in pc.serial
