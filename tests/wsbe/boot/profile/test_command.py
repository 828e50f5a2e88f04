"""`wsbe profile` as a user meets it: its findings, budgets, files and refusals."""

import json
import os
import re
import shutil

import numpy as np
import pytest
from PIL import Image

from tests.support.example import export_example, make
from tests.support.kernels import grub_disk, need_qemu
from tests.support.toolchains import cross_gcc, run
from tests.support.tools import DATA, assert_refused, run_wsbe

full = pytest.mark.full
DESK = DATA / "reported" / "desk.c"
SCREEN_PIXELS, CURSOR_PIXELS = 800 * 600, 105


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    """A desktop with one window. Each word on its command line turns on a fault."""
    need_qemu()
    folder = tmp_path_factory.mktemp("desk")
    flags = "-O1 -g -w -ffreestanding -nostdlib -static -fno-pic -no-pie -fno-stack-protector"
    flags += " -mgeneral-regs-only -Wl,--build-id=none"
    run(cross_gcc("i686"), *flags.split(), "-T", DESK.with_suffix(".ld"), DESK, "-o", folder / "os")
    (folder / "move.wsbe").write_text("wsbe-trace 1\nmouse 08 20 00\n")
    return folder / "os"


def one_move(desk, words, *options):
    ready = ["--ready-on", "desktop", "--settle", 1, "--replay", desk.with_name("move.wsbe")]
    return run_wsbe("profile", desk, "--append", words, *ready, *options)


def line_of(text):
    return next(n for n, line in enumerate(DESK.read_text().splitlines(), 1) if text in line)


def findings_in(result):
    """The first paragraphs, each on one line."""
    return [" ".join(part.split()) for part in result.stdout.split("\n\n") if "  Fix " in part]


def test_a_redraw_for_each_packet_is_named_and_fails_a_budget(desk):
    written = 4 * (SCREEN_PIXELS + CURSOR_PIXELS)
    budgets = "--max-bytes", written - 1, "--max-instructions", 10**8
    result = one_move(desk, "redraw-per-packet", *budgets)
    (finding,) = findings_in(result)
    assert finding.startswith("overdraw: A move writes 2,300 times the pixels that change")
    assert f"in show (desk.c:{line_of('put(i, j, scene[')}), through put." in finding
    assert f"From start (desk.c:{line_of('|| clear_on_move) show')})" in finding
    assert result.returncode == 1
    assert result.stderr.splitlines() == [
        f"wsbe: 1 event went over --max-bytes {written - 1}; "
        f"the worst is event 1, a move, with {written:,}"
    ]


def test_reads_and_flicker_are_named_and_pictured(desk, tmp_path):
    result = one_move(desk, "reads-screen clear-on-move", "--report", tmp_path)
    assert (result.returncode, result.stderr) == (0, "")
    _, flicker, reads = findings_in(result)
    still = SCREEN_PIXELS - 2 * CURSOR_PIXELS
    assert (
        f"makes {still:,} pixels flicker, in start (desk.c:{line_of('put(i, j, 0);')})" in flicker
    )
    assert f"reads the screen (205 kB), in start (desk.c:{line_of('(void)((volatile')})" in reads

    def tinted(name):
        return np.ptp(np.asarray(Image.open(tmp_path / name))[:600], axis=2) > 0

    assert tinted("flicker.png").sum() == still
    assert tinted("reads.png")[:64].all() and not tinted("reads.png")[64:].any()
    assert (tmp_path / "bytes-read.folded").read_text() == f"move;start {800 * 64 * 4}\n"


def test_with_no_trace_it_finds_the_window_and_drags_it(desk):
    result = run_wsbe("profile", desk, "--json")
    profile = json.loads(result.stdout)
    assert (result.returncode, profile["findings"]) == (0, [])
    kinds = {event["kind"] for event in profile["events"]}
    assert kinds == {"move", "press", "drag", "release", "key"}
    drags = [event for event in profile["events"] if event["kind"] == "drag"]
    assert all(event["bytes_written"] > 2 * 180 * 120 * 4 for event in drags)
    written = [function["bytes_written"] for function in profile["functions"]]
    assert written == sorted(written, reverse=True)
    assert sum(written) == sum(event["bytes_written"] for event in profile["events"])


@full
def test_a_budget_may_be_met_exactly(desk):
    (event,) = json.loads(one_move(desk, "reads-screen", "--json").stdout)["events"]
    size, instructions = event["bytes_written"] + event["bytes_read"], event["instructions"]
    for spare_bytes, spare_instructions, status in ((0, 0, 0), (-1, 0, 1), (0, -1, 1)):
        budgets = ["--max-bytes", size + spare_bytes]
        budgets += ["--max-instructions", instructions + spare_instructions]
        assert one_move(desk, "reads-screen", *budgets).returncode == status


@full
def test_the_exported_desktop_neither_reads_nor_flickers(tmp_path):
    result = run_wsbe("profile", make(export_example(tmp_path), "desktop"), "--json")
    profile = json.loads(result.stdout)
    assert (result.returncode, result.stderr) == (0, "")
    assert max(event["pixels_changed"] for event in profile["events"]) > 1000
    assert {(e["bytes_read"], e["pixels_flickered"]) for e in profile["events"]} == {(0, 0)}


@full
def test_without_symbols_functions_have_their_addresses(desk, tmp_path):
    (tmp_path / "none").touch()
    result = one_move(desk, "redraw-per-packet", "--symbols", tmp_path / "none")
    address = re.search(r"0*(\w+) t put\n", run("nm", desk))[1]
    assert f", in 0x{address}." in findings_in(result)[0]
    assert "--symbols" in result.stderr


@full
@pytest.mark.parametrize("words", ["crashes", "polls crashes"])
def test_a_crash_ends_the_profile(profiled, words):
    run = profiled(words)
    assert (run.result.returncode, len(run.events)) == (1, 3)
    assert run.failure["function"] == "os_main"
    assert "triple fault" in run.result.stderr


@full
def test_a_budget_does_not_pass_when_nothing_was_seen(desk, tmp_path):
    assert_refused(one_move(desk, "drawn-once", "--max-bytes", 1), "drew nothing")
    (tmp_path / "empty.wsbe").write_text("wsbe-trace 1\nmouse 08\n")
    result = one_move(desk, "", "--replay", tmp_path / "empty.wsbe")
    assert result.returncode == 2
    assert "no packet" in result.stderr


@full
def test_a_report_replaces_only_an_earlier_one(desk, tmp_path):
    for _ in range(2):
        assert one_move(desk, "", "--report", tmp_path).returncode == 0
    (tmp_path / "instructions.folded").write_text("main;work 12\n")
    assert_refused(one_move(desk, "", "--report", tmp_path), "instructions.folded", "--force")
    assert (tmp_path / "instructions.folded").read_text() == "main;work 12\n"


@full
def test_a_run_command_shares_its_cached_boot_with_wsbe_boot(desk, tmp_path):
    home = {"env": os.environ | {"XDG_CACHE_HOME": str(tmp_path)}}
    options = ["--replay", desk.with_name("move.wsbe"), "--json"]
    options += [
        "--",
        "qemu-system-x86_64",
        "-drive",
        f"format=raw,file={grub_disk(tmp_path, desk, mode='800x600x32')}",
    ]
    booted, cached = (run_wsbe("profile", *options, **home) for _ in range(2))
    assert booted.stdout == cached.stdout != ""
    assert run_wsbe("boot", *options, **home).returncode == 0
    assert len(list(tmp_path.glob("*/ready/*"))) == 1


def test_a_qemu_without_plug_ins_is_refused(tmp_path):
    """The stand-in says what such a build does, in QEMU's include/qemu/plugin.h."""
    qemu = tmp_path / "qemu-system-x86_64"
    message = "qemu-system-x86_64: -plugin file=x: plugin interface not enabled in this build"
    qemu.write_text(f"#!{shutil.which('sh')}\necho '{message}' >&2; exit 1\n")
    qemu.chmod(0o755)
    result = run_wsbe("profile", qemu, env=os.environ | {"PATH": f"{tmp_path}:{os.defpath}"})
    assert_refused(result, "cannot load the profiler's plug-in (plugin interface not enabled")
