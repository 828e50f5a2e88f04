import wsbe
from wsbe.play.recorder import recording
from wsbe.traces import open_trace
from wsbe.traces.formats.chunk import Device, Header


def test_a_recording_holds_the_machine_and_exact_times(tmp_path):
    path, sim = tmp_path / "a.trace", wsbe.Simulator("320x200x16", pitch=700, order="rgb")
    header = Header("320x200x16", 700, "rgb", "my scene.py", (3, 4))
    with path.open("wb") as file, recording(sim, file, header):
        sim.run_until(1)
        sim.devices.mouse.report(1, 0)
        sim.run_until(9_000_000_007)
        sim.devices.keyboard.press("a")
        sim.run_until(9_000_000_009)
    with open_trace(path) as trace:
        assert trace.header == header
        chunks = list(trace)
    assert [chunk for chunk in chunks if chunk.data] == [
        (Device.MOUSE, b"\x08\x01\0\0", 1, 4),
        (Device.KEYBOARD, b"\x1e", 9_000_000_007, 4),
    ]
    assert chunks[-1].time == 9_000_000_009


def test_a_person_may_leave_out_times_and_add_comments(tmp_path):
    path = tmp_path / "a.trace"
    path.write_text("# a click\nwsbe-trace 1\nmouse 090000 # down\n\n1.5 wait\nmouse 08 00 00\n")
    with open_trace(path) as trace:
        assert [(chunk.data.hex(), chunk.time) for chunk in trace] == [
            ("090000", 10_000),
            ("", 1_500_000),
            ("080000", 1_510_000),
        ]
