"""A simulator that serves a socket in a temp folder, and client processes for it.

Import the fixture by name: `from tests.support.serving import served  # noqa: F401`.
"""

import os
import select
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np
import pytest

import wsbe
from tests.support.tools import ROOT
from tests.support.wire import HELLO, Wire
from tests.support.xvfb import PATIENCE_S
from wsbe.client import connect


class Served:
    def __init__(self, cleanup, **options):
        self._cleanup = cleanup
        # Not pytest's tmp_path, which may be too long for a socket's name.
        self.path = Path(cleanup.enter_context(tempfile.TemporaryDirectory())) / "socket"
        self.sim = cleanup.enter_context(wsbe.Simulator(**options))
        self.server = self.sim.serve(self.path)

    def connect(self):
        return self._cleanup.enter_context(connect(self.path))

    def wire(self):
        wire = self._cleanup.enter_context(Wire(self.path))
        wire.say(HELLO, 1)
        self.sim.pump()
        assert wire.answer() == ""
        return wire

    def start(self, *command):
        """Run a program with the socket as its last argument. It is killed with the test."""
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
        process = subprocess.Popen([*map(str, command), self.path], cwd=ROOT, **pipes)
        self._cleanup.enter_context(process)
        self._cleanup.callback(process.kill)
        return process

    def has_work(self, timeout=0):
        poll = select.poll()
        poll.register(self.server, select.POLLIN)
        return bool(poll.poll(1000 * timeout))

    def pump_until(self, look):
        """Pump as the live loop does, only when the server says that it has work."""
        deadline = time.monotonic() + PATIENCE_S
        while not (seen := look()):
            assert time.monotonic() < deadline, "never saw the expected state"
            if self.has_work(timeout=0.005):
                self.sim.pump()
        return seen

    def colors(self, x, y, width, height):
        """An area of the screen, as 0xRRGGBB."""
        rgb = self.sim.screenshot()[y : y + height, x : x + width].astype(np.uint32)
        return rgb[..., 0] << 16 | rgb[..., 1] << 8 | rgb[..., 2]

    def color_at(self, x, y):
        return int(self.colors(x, y, 1, 1)[0, 0])


@contextmanager
def serving(**options):
    with ExitStack() as cleanup:
        yield Served(cleanup, **options)


@pytest.fixture
def served():
    with serving(mode="640x480x32", pointer=(639, 479)) as it:
        yield it


def resources():
    """This process's open descriptors, and its mappings of shared memory."""
    maps = Path("/proc/self/maps").read_text()
    return len(os.listdir("/proc/self/fd")), maps.count("/memfd:")  # noqa: PTH208
