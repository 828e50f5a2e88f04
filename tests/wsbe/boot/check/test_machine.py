"""The group `machine`, and `wsbe boot --hardware`."""

import hashlib

import numpy as np
import pytest
from PIL import Image

from tests.support.kernels import build_check_os, grub_iso
from tests.support.tools import assert_refused, run_wsbe
from wsbe.boot.qemu.oddities import FIRMWARE

FAULTS = {
    "pitch": ("bug", "sheared"),
    "24-bit": ("advice", "striped"),
    "swapped-colors": ("advice", "red and blue swapped"),
    "address": ("bug", "blank"),
    "dirty-ram": ("bug", "RAM that was never written"),
    "no-controller": ("bug", "polls port 0x64"),
    "early-input": ("bug", "mouse byte unread"),
}
OF_THE_MODE = ["pitch", "24-bit", "swapped-colors"]


@pytest.fixture(scope="session")
def asking_kernel():
    return build_check_os(asks_for_a_mode=True)


def assert_names_just(faults, probes):
    assert {name: p["verdict"] for name, p in probes.items()} == {f: FAULTS[f][0] for f in faults}
    for fault in faults:
        assert FAULTS[fault][1] in probes[fault]["saw"]


def test_a_sound_os_passes_on_all_hardware(check, asking_kernel):
    assert check("clock", image=asking_kernel, only="machine") == (0, {})


def test_each_fault_is_named_with_its_picture_beside_the_plain_one(check, asking_kernel, tmp_path):
    words = " ".join(FAULTS)
    status, probes = check(words, "--report", tmp_path, image=asking_kernel, only="machine")
    assert status == 1
    assert_names_just(FAULTS, probes)

    shown = tmp_path / "shown.png"
    options = ["--append", words, "--hardware", "swapped-colors", "--screenshot", shown]
    assert run_wsbe("boot", asking_kernel, *options).returncode == 0
    report = np.asarray(Image.open(probes["swapped-colors"]["picture"]))
    assert np.array_equal(report[:480, :640], Image.open(shown))
    assert report[0, [0, -1]].tolist() == [[0x99, 0x66, 0x33], [0x33, 0x66, 0x99]]


@pytest.mark.full
@pytest.mark.parametrize("fault", FAULTS)
def test_one_fault_sets_off_no_other_probe(check, asking_kernel, fault):
    assert_names_just([fault], check(fault, image=asking_kernel, only="machine")[1])


@pytest.mark.full
def test_a_long_wait_with_a_limit_is_no_hang(check):
    assert check("long-wait", only="no-controller") == (0, {})


def test_an_os_that_sets_its_own_mode_is_out_of_reach(check, kernel):
    status, probes = check("", only="pitch")
    assert (status, probes["pitch"]["verdict"]) == (0, "skipped")
    result = run_wsbe("boot", kernel, "--hardware", "pitch", "--json")
    assert_refused(result, "pitch", "no loader or firmware")


def test_an_os_that_declines_a_mode_has_not_crashed(check, asking_kernel):
    status, probes = check("declines", image=asking_kernel, only="24-bit")
    assert (status, probes["24-bit"]["verdict"]) == (0, "advice")
    assert '"needs 32 bits"' in probes["24-bit"]["saw"]


@pytest.mark.full
@pytest.mark.parametrize("faults", [[], OF_THE_MODE], ids=["sound", "faulty"])
@pytest.mark.parametrize("driver", ["vbe", "vbe; insmod video_bochs"])
def test_grub_gets_the_odd_modes_from_the_bios(check, asking_kernel, tmp_path, driver, faults):
    words = " ".join(["-", *faults])  # The OS skips the first word, as that is usually its name.
    iso = grub_iso(tmp_path, asking_kernel, -1, words, f"insmod {driver}")
    assert_names_just(faults, check("", image=iso, only="machine")[1])


def test_the_built_firmware_is_that_of_its_source():
    listed = [line.split() for line in (FIRMWARE / "built.sha256").read_text().splitlines()]
    assert {name for _, name in listed} >= {"vbe.S", "vbe.rom", "gop.c", "gop.efi"}
    for digest, name in listed:
        assert hashlib.sha256((FIRMWARE / name).read_bytes()).hexdigest() == digest, (
            "run make there"
        )
