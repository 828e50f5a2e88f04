import json
import signal
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from tests.support.hands import Report, hand, stream, totals
from tests.support.tools import DATA, assert_refused, need, run_wsbe
from tests.support.trace_texts import evemu, info_of, summed

SERIAL = DATA / "traces" / "serial.log"
SERIAL_BYTES = bytes.fromhex("".join(SERIAL.read_text().split("mouse:")[1:]))


def test_info_as_json():
    info = json.loads(run_wsbe("trace", "info", SERIAL, "--json").stdout)
    expected = {"format": "hex", "protocol": 0, "packets": 25, "bytes_skipped": 0}
    expected |= {"duration_s": 0.25, "dx": -154, "dy": 37, "wheel": 0}
    assert info.items() >= expected.items()
    assert info["presses"] == {"left": 1, "right": 1, "middle": 1}


def test_info_explains_and_plots(tmp_path):
    log = SERIAL.read_text().replace("mouse: 09 00 00", "mouse: fa 09 00 00")
    result = run_wsbe("trace", "info", "-", "--plot", tmp_path / "a.png", input=log)
    assert "154 left, 37 down" in result.stdout
    assert "line 17, byte 21: stray acknowledgement" in result.stdout
    above_the_legend = np.array(Image.open(tmp_path / "a.png"))[:-50].reshape(-1, 3)
    colours = {bytes(colour).hex() for colour in above_the_legend[above_the_legend[:, 1] < 250]}
    assert colours >= {"9aa3ad", "2a6fdb", "1a9850", "d7301f"}


def test_dump():
    result = run_wsbe("trace", "dump", "-", input="m: 29 05 f5\nm: fa\nm: 18 f8 06\nm: aa 00 08\n")
    assert [" ".join(line.split()) for line in result.stdout.splitlines()[1:]] == [
        "1 0.010 1 29 05 f5 5 11 0 left",
        "2 fa skipped: stray acknowledgement",
        "2 0.020 3 18 f8 06 -8 -6 0 -",
        "0.030 4 aa 00 hot plug",
        "08 unfinished",
    ]


def test_a_pattern_reads_what_the_refusal_describes():
    log = "m 8 12 3\nm 8 10 4\nm a 11 2\n"
    pattern = "m {b0:x} {b1:d} {b2:d}"
    assert_refused(run_wsbe("trace", "info", "-", input=log), f"--pattern '{pattern}'")
    lines = run_wsbe("trace", "info", "-", "--pattern", pattern, input=log).stdout
    assert "line 1: m 8 12 3\n           gives 08 0c 03" in lines
    assert "33 right" in lines


def test_ctrl_c_on_an_open_pipe_keeps_what_was_read(tmp_path):
    command = [sys.executable, "-m", "wsbe", "trace", "convert", "-", tmp_path / "a.ps2"]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as process:
        # A pipe holds less than this, so the program is reading by the time that it is written.
        process.stdin.write(b"mouse: 08 01 00\n" * 20_000)
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        process.wait(60)
    data = (tmp_path / "a.ps2").read_bytes()
    assert len(data) > 30_000
    assert (b"\x08\x01\x00" * 20_000).startswith(data)


def test_a_closed_standard_input():
    command = ["sh", "-c", '"$0" -m wsbe trace info - <&-', sys.executable]
    assert_refused(subprocess.run(command, capture_output=True, text=True), "closed")


def test_convert_to_our_format_and_on_to_raw(tmp_path):
    run_wsbe("trace", "convert", SERIAL, "a.trace", cwd=tmp_path)
    assert "0.010000 mouse 18 f8 06\n0.020000 mouse" in (tmp_path / "a.trace").read_text()
    assert run_wsbe("trace", "convert", "a.trace", "a.ps2", cwd=tmp_path).stderr == ""
    assert (tmp_path / "a.ps2").read_bytes() == SERIAL_BYTES
    assert_refused(run_wsbe("trace", "convert", SERIAL, "a.ps2", cwd=tmp_path), "--force")


@pytest.mark.parametrize("out", ["a.ps2", "a.h"])
def test_convert_says_what_the_format_cannot_hold(tmp_path, out):
    trace = "wsbe-trace 1\npointer 3 4\n0.5 mouse 08 01 00\n0.6 keyboard 1e 9e\n"
    result = run_wsbe("trace", "convert", "-", tmp_path / out, input=trace)
    assert "left out: 2 bytes of keys, the times, the setting 'pointer'" in result.stderr


def test_events_keep_their_totals_as_raw_bytes(tmp_path):
    reports = [*hand(1), Report(900, -900, 2, -1), Report(0, 0, 0, 3)]
    run_wsbe("trace", "convert", "-", tmp_path / "a.ps2", input=evemu(reports))
    assert summed(info_of(tmp_path / "a.ps2")) == totals(reports)


def test_a_c_array_compiles_and_holds_the_bytes(tmp_path):
    need("cc", package="gcc")
    run_wsbe("trace", "convert", SERIAL, "trace.h", cwd=tmp_path)
    (tmp_path / "main.c").write_text(
        '#include <stdio.h>\n#include "trace.h"\n'
        "int main(void) { fwrite(mouse_trace, 1, MOUSE_TRACE_SIZE, stdout);"
        "return MOUSE_TRACE_ID; }"
    )
    subprocess.run(["cc", "-Wall", "-pedantic", "-Werror", "main.c"], cwd=tmp_path, check=True)
    assert subprocess.check_output(tmp_path / "a.out") == SERIAL_BYTES
    assert info_of(tmp_path / "trace.h")["packets"] == 25


def test_a_failed_conversion_keeps_the_old_file(tmp_path):
    (tmp_path / "a.ps2").write_text("precious")
    broken = evemu(hand(1)) + "E: 9.0 nonsense\n"
    assert_refused(run_wsbe("trace", "convert", "-", tmp_path / "a.ps2", "--force", input=broken))
    assert [path.read_text() for path in tmp_path.iterdir()] == ["precious"]


def test_faults_follow_their_seed():
    def broken(seed):
        return run_wsbe("trace", "convert", SERIAL, "-", "--faults", f"{seed},every=3").stdout

    assert broken(1) == broken(1) != broken(2)


@pytest.mark.parametrize(
    ("kind", "growth"), [("lost", -1), ("doubled", 1), ("stray", 1), ("hotplug", 2)]
)
def test_each_fault_is_injected_and_found(tmp_path, kind, growth):
    data = stream([Report(2, 1)] * 200 + [Report(0, 0)] * 5)
    (tmp_path / "a.ps2").write_bytes(data)
    run_wsbe("trace", "convert", "a.ps2", "b.ps2", "--faults", f"1,{kind},every=50", cwd=tmp_path)
    assert (tmp_path / "b.ps2").stat().st_size == len(data) + 4 * growth
    assert info_of(tmp_path / "b.ps2")["anomaly_count"] == 4


def test_after_a_hot_plug_a_wheel_mouse_is_a_plain_one(tmp_path):
    reports = hand(1, strokes=100)
    (tmp_path / "a.ps2").write_bytes(stream(reports, 3))
    run_wsbe("trace", "convert", "a.ps2", "b.ps2", "--faults", "1,hotplug", cwd=tmp_path)
    info = info_of(tmp_path / "b.ps2")
    assert (info["packets"], info["dx"]) == (len(reports), totals(reports)["dx"])
    assert {anomaly["fault"] for anomaly in info["anomalies"]} == {"hot plug"}
