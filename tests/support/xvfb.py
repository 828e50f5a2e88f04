"""A private X server, and a user at it who moves the mouse, types and looks.

Import the fixture by name: `from tests.support.xvfb import xvfb  # noqa: F401`.
"""

import os
import struct
import subprocess
import time
from contextlib import ExitStack, contextmanager

import numpy as np
import pytest

from tests.support.tools import ROOT, need

PATIENCE_S = 30


def eventually(look, what="the expected state"):
    """Call `look` until it returns something true, and return that."""
    deadline = time.monotonic() + PATIENCE_S
    while not (seen := look()):
        assert time.monotonic() < deadline, f"never saw {what}"
        time.sleep(0.02)
    return seen


class XServer:
    """There is no window manager, so a window has no frame, and no focus until given it."""

    def __init__(self, display, cleanup):
        hidden = ("WAYLAND_DISPLAY", "SDL_VIDEODRIVER")
        self.env = {name: value for name, value in os.environ.items() if name not in hidden}
        self.env["DISPLAY"] = display
        self._cleanup = cleanup

    def start(self, *command, **options):
        """Start a program on this display, its output piped as text. It ends with the test."""
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "cwd": ROOT}
        process = subprocess.Popen(list(map(str, command)), env=self.env, **pipes | options)
        self._cleanup.enter_context(process)
        self._cleanup.callback(process.kill)
        return process

    def xdotool(self, *arguments, check=True):
        return self._run("xdotool", *arguments, check=check).decode().strip()

    def window(self, title="wsbe"):
        """Wait for the window whose title matches a pattern; put it at (0, 0) with the focus."""
        search = ("search", "--onlyvisible", "--name", title)
        window = eventually(lambda: self.xdotool(*search, check=False), f"a window {title!r}")
        self.xdotool("windowmove", window, 0, 0, "windowfocus", window)
        return window

    def screenshot(self, window):
        """What a window shows, as (height, width, 3) RGB."""
        dump = self._run("xwd", "-silent", "-nobdrs", "-id", window)
        header = struct.unpack_from(">20I", dump)
        width, height, pitch = header[4], header[5], header[12]
        rows = np.frombuffer(dump[-height * pitch :], np.uint8).reshape(height, pitch)
        return rows[:, : width * 4].reshape(height, width, 4)[..., 2::-1]

    def _run(self, *command, check=True):
        options = {"env": self.env, "check": check, "timeout": PATIENCE_S}
        return subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, **options).stdout


@contextmanager
def x_server(width=1600, height=1200):
    """Run Xvfb on a free display, with the pointer in its bottom right corner."""
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset"]
    command += ["-screen", "0", f"{width}x{height}x24"]
    with ExitStack() as cleanup:
        process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        cleanup.enter_context(process)
        cleanup.callback(process.terminate)
        server = XServer(f":{int(process.stdout.readline())}", cleanup)
        server.xdotool("mousemove", width - 1, height - 1)
        yield server


@pytest.fixture
def xvfb():
    need("Xvfb", package="xvfb")
    need("xdotool", package="xdotool")
    need("xwd", package="x11-apps")
    with x_server() as server:
        yield server
