"""The live window, on a private X server: the cost of a frame."""

import os
from collections.abc import Iterator
from functools import partial
from unittest import mock

import numpy as np

import wsbe
from bench.harness import Against, Comparison, timed
from fakeos.host.sdl_display import SdlDisplay
from tests.support.xvfb import XServer, x_server
from wsbe.play.monitor import Monitor, Viewer

MODES = ("640x480x16", "1024x768x32", "1920x1080x24", "3840x2160x32")


def comparisons() -> Iterator[Comparison]:
    with x_server(3840, 2160) as server, mock.patch.dict(os.environ, server.env, clear=True):
        for mode in MODES:
            yield from frames(server, mode)


def frames(server: XServer, mode: str) -> Iterator[Comparison]:
    """From a mouse packet to pixels in the X server, uploading the damage or the whole frame."""
    sim = wsbe.Simulator(mode, "tutorial", pointer=(120, 300))
    viewer = Viewer(Monitor(sim))
    with SdlDisplay(*sim.desktop.bounds[2:], "wsbe") as display:
        on_screen = server.window()

        def show_damage() -> None:
            display.show(*viewer.look())

        def show_all() -> None:
            display.show(viewer.look()[0], [sim.desktop.bounds])

        def there_and_back(show, times: int) -> None:
            for step in (1, -1) * times:
                display.wait(0)
                sim.devices.mouse.report(3 * step, 2 * step)
                show()

        for work, buttons in (("cursor move, live", 0), ("drag, live", 1)):
            for show in (show_damage, show_all):
                sim.devices.mouse.report(3, 2, buttons)
                display.wait(0)
                show()
                assert np.array_equal(server.screenshot(on_screen), sim.screenshot())
            ours = timed(partial(there_and_back, show_damage, 10), units=20)
            theirs = timed(partial(there_and_back, show_all, 1), units=2)
            yield Comparison(work, mode, "a whole-frame upload", ours, theirs, Against.ITSELF)
