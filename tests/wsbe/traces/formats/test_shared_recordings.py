import os
from pathlib import Path

import pytest

from fakeos.errors import InputError
from tests.support.trace_texts import info_of

FOLDER = Path(os.environ["WSBE_SHARED"]) / "traces"
TOTALS = {
    "serial.log": (-154, 37, 0, 1, 1, 1),
    "qemu-trace.log": (191, 58, 0, 1, 1, 0),
    "hexdump.txt": (-158, -50, 0, 0, 0, 0),
    "i8042-debug.txt": (253, 26, 0, 0, 0, 0),
    "sigrok-ps2.txt": (-6, -4, 0, 1, 0, 0),
    "evemu-mouse.events": (-319, -7, 9, 4, 2, 0),
    "evemu-trackpoint.events": (-21, -10, 0, 18, 0, 0),
    "evtest.txt": (-7, -2, 0, 1, 1, 0),
    "libinput.yml": (0, 0, 0, 1, 1, 0),
}


@pytest.mark.parametrize("name", TOTALS)
def test_totals(name):
    info = info_of(FOLDER / name)
    assert (info["dx"], info["dy"], info["wheel"], *info["presses"].values()) == TOTALS[name]
    assert info["anomalies"] == []


def test_a_touchpad_is_refused():
    with pytest.raises(InputError, match=r"line \d+: a Synaptics touchpad"):
        info_of(FOLDER / "touchpad.txt")
