import pytest

import wsbe
from fakeos.errors import InputError
from fakeos.formats.chunk import Device, Header
from wsbe.play.recorder import record
from wsbe.traces import open_trace


def test_a_recording_holds_the_machine_and_exact_times(tmp_path):
    path, sim = tmp_path / "a.trace", wsbe.Simulator("320x200x16", pitch=700, order="rgb")
    with record(path, sim.machine, "my scene.py", (3, 4)):
        sim.run_until(1)
        sim.machine.mouse.report(1, 0)
        sim.run_until(9_000_000_007)
        sim.machine.keyboard.press("a")
        sim.run_until(9_000_000_009)
    with open_trace(path) as trace:
        assert trace.header == Header("320x200x16", 700, "rgb", "my scene.py", (3, 4))
        chunks = list(trace)
    assert [chunk for chunk in chunks if chunk.data] == [
        (Device.MOUSE, b"\x08\x01\0\0", 1, 4),
        (Device.KEYBOARD, b"\x1e", 9_000_000_007, 4),
    ]
    assert chunks[-1].time == 9_000_000_009


def test_each_line_is_on_the_disk_at_once(tmp_path):
    path, sim = tmp_path / "a.trace", wsbe.Simulator("320x200")
    with record(path, sim.machine, "empty", None):
        sim.machine.mouse.report(2, 0)
        assert path.read_text().endswith("mouse 08 02 00 00\n")


def test_an_existing_file_is_kept_unless_asked(tmp_path):
    path, machine = tmp_path / "a.trace", wsbe.Simulator("320x200").machine
    path.write_text("precious")
    with pytest.raises(InputError, match="--force"), record(path, machine, "empty", None):
        pass
    assert path.read_text() == "precious"
    with record(path, machine, "empty", None, overwrite=True):
        assert path.read_text().startswith("wsbe-trace 1\n")


def test_a_person_may_leave_out_times_and_add_comments(tmp_path):
    path = tmp_path / "a.trace"
    path.write_text("# a click\nwsbe-trace 1\nmouse 090000 # down\n\n1.5 wait\nmouse 08 00 00\n")
    with open_trace(path) as trace:
        assert [(chunk.data.hex(), chunk.time) for chunk in trace] == [
            ("090000", 10_000),
            ("", 1_500_000),
            ("080000", 1_510_000),
        ]
