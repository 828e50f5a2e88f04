"""wsbe's own Multiboot loader, held against GRUB and against QEMU's."""

import struct

import numpy as np
import pytest

import wsbe
from tests.support.kernels import build_check_os, grub_disk, need_qemu

START = 1 << 20
HALT = "fa f4"
SAY_OK = "66baf803 b04b ee" + HALT
# It sends 128 bytes of the boot information to COM1, then the start of VBE's controller block,
# and then the palette. Then it paints each colour once.
SHOW_THE_MODE = (
    "66baf803 89de b980000000 f36e 8b7348 b906000000 f36e 8b7370 b930000000 f36e"
    "8b7b58 31c0 aa fec0 75fb" + HALT
)


def flat_kernel(path, code, mode=None):
    need_qemu()
    flags = 1 << 16 | (4 if mode else 0)
    header = 0x1BADB002, flags, -(0x1BADB002 + flags) % (1 << 32), START, START, 0, 0, START + 48
    path.write_bytes(struct.pack("<12I", *header, 0, *(mode or (0, 0, 0))) + bytes.fromhex(code))
    return path


def what_it_is_told(image, **options):
    with wsbe.BootedOS(image, **options) as pc:
        told = bytes(pc.system.machine.serial)[-(128 + 6 + 48) :]
        mode_number, framebuffer, colors = told[80:82], told[88:110], told[116:118]
        palette = [level >> 2 for level in told[134:]]
        return (mode_number, framebuffer, told[128:134], colors, palette), pc.screenshot()


def test_a_kernel_gets_the_mode_with_a_palette_that_it_asks_for(tmp_path):
    told, screen = what_it_is_told(flat_kernel(tmp_path / "os", SHOW_THE_MODE, (320, 200, 8)))
    assert struct.unpack("<8x3I2B", told[1]) == (320, 320, 200, 8, 0)
    assert told[2] == b"VESA\0\3"
    assert (screen[0, :16] >> 2).ravel().tolist() == told[4]
    assert (screen[0, 40] >> 2).tolist() == [63, 0, 0]


def test_the_framebuffer_of_a_card_whose_ports_come_first_is_found(tmp_path):
    kernel = flat_kernel(tmp_path / "os", SHOW_THE_MODE, (320, 200, 8))
    _, screen = what_it_is_told(kernel, qemu_args="-vga vmware")
    assert (screen[0, 40] >> 2).tolist() == [63, 0, 0]


@pytest.mark.full
@pytest.mark.parametrize("mode", [(320, 200, 8), (640, 480, 8), (800, 600, 32)])
def test_grub_gives_the_same_mode(mode, tmp_path):
    kernel = flat_kernel(tmp_path / "os", SHOW_THE_MODE, mode)
    ours, our_screen = what_it_is_told(kernel)
    grubs, grubs_screen = what_it_is_told(
        grub_disk(tmp_path, kernel, mode="{}x{}x{}".format(*mode))
    )
    parts = 5 if mode[2] == 8 else 3
    assert ours[:parts] == grubs[:parts]
    # With a BIOS that lets it, GRUB sets the first 16 colours, and overflows the card's six bits.
    assert np.array_equal(our_screen[:, 16:], grubs_screen[:, 16:])


@pytest.mark.parametrize("selector", ["0800", "1000"], ids=["qemu", "grub"])
def test_either_loaders_code_selector_works(selector, tmp_path):
    far_jump = "ea" + struct.pack("<I", START + 48 + 7).hex() + selector
    with wsbe.BootedOS(flat_kernel(tmp_path / "os", far_jump + SAY_OK)) as pc:
        assert pc.serial == "K"


def test_qemus_data_selector_is_named_in_the_failure(tmp_path):
    kernel = flat_kernel(tmp_path / "os", "66b81000 8ed0" + SAY_OK)  # It loads SS with 0x10.
    with pytest.raises(wsbe.OSFailed, match=r"triple fault.*selector 0x10.*load a GDT"):
        wsbe.BootedOS(kernel)
    with wsbe.BootedOS(command=["qemu-system-i386", "-kernel", kernel]) as pc:
        assert pc.serial == "K"


@pytest.mark.parametrize("mode", [None, (800, 600, 32)])
def test_qemus_loader_is_said_to_set_no_mode(mode, tmp_path, capsys):
    kernel = flat_kernel(tmp_path / "os", SAY_OK, mode)
    with wsbe.BootedOS(command=["qemu-system-i386", "-kernel", kernel]) as pc:
        assert pc.screenshot().shape == (400, 720, 3)
    assert ("asks for a video mode" in capsys.readouterr().err) == bool(mode)


def test_a_kernel_that_then_sets_a_mode_itself_gets_no_warning(capsys):
    kernel = build_check_os(asks_for_a_mode=True)
    with wsbe.BootedOS(command=["qemu-system-i386", "-kernel", kernel]) as pc:
        assert pc.screenshot().shape == (480, 640, 3)
    assert "video mode" not in capsys.readouterr().err


def test_a_failure_shows_no_empty_line_after_lf_cr(tmp_path):
    say = "".join(f"b0{byte:02x} ee" for byte in b"A\n\rB\n\r")
    with pytest.raises(wsbe.OSFailed) as failed:
        wsbe.BootedOS(flat_kernel(tmp_path / "os", f"66baf803 {say} 0f0b"))
    assert failed.value.serial == ["A", "B"]


def test_multiboot_2_can_ask_for_the_whole_file(tmp_path):
    need_qemu()
    code = bytes.fromhex(SAY_OK).ljust(16, b"\0")
    header = struct.pack("<4I", 0xE85250D6, 0, 64, -(0xE85250D6 + 64) % (1 << 32))
    addresses = struct.pack("<2H5I", 2, 0, 24, START + len(code), 0xFFFFFFFF, 0, 0)
    entry, end = struct.pack("<2H2I4x", 3, 0, 12, START), struct.pack("<2HI", 0, 0, 8)
    (tmp_path / "os").write_bytes(code + header + addresses + entry + end)
    with wsbe.BootedOS(tmp_path / "os") as pc:
        assert pc.serial == "K"
