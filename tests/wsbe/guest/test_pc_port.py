"""The example's port to the PC treats a program as `wsbe guest` does."""

import subprocess

import pytest

from tests.support.guests import GUESTS
from wsbe.base.native_sources import KERNEL, NATIVE


@pytest.mark.parametrize(
    ("bursts", "expected"),
    [
        ({0: "fa 09 05 00 aa 00 fa 08 01 00"}, ["105 100 1", "sent f4", "105 100 0", "106 100 0"]),
        ({0: "fa 08 05", 501: "08 01 00"}, ["101 100 0"]),
    ],
    ids=["a hot plug ends a drag", "half a packet is dropped after a silence"],
)
def test_the_mouse_driver(bursts, expected):
    sources = GUESTS / "port_pointer.c", KERNEL / "ps2.c"
    subprocess.check_call(["cc", f"-I{NATIVE / 'example'}", f"-I{KERNEL}", *sources, "-o", "it"])
    words = [w for time, text in bursts.items() for byte in text.split() for w in (str(time), byte)]
    output = subprocess.check_output(["./it", *words], text=True)
    assert output.splitlines() == ["sent f4", *expected]
