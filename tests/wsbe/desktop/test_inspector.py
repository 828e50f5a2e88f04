import numpy as np
import pytest

import wsbe
from tests.support.watching import Probe, plain_window
from wsbe.desktop.inspector import Inspector
from wsbe.play.monitor import Monitor, Viewer


@pytest.fixture
def sim():
    return wsbe.Simulator("640x480x32", pointer=(600, 400))


class Inspected:
    """A simulator's screen, and the picture of it under an inspector, as of the last refresh."""

    def __init__(self, sim, *names):
        self.overlay = Inspector(sim, names)
        self._monitor = Monitor(sim, self.overlay)
        self._viewer = Viewer(self._monitor)
        self.refresh()

    def refresh(self):
        self.picture, damage = self._viewer.look()
        self.screen = self._monitor.screen()
        return damage


def test_it_never_draws_into_the_framebuffer():
    watched, alone = (wsbe.Simulator("640x480x16", "desktop") for _ in range(2))
    monitor = Inspected(watched, "index,damage", "PACKETS")
    for sim in (watched, alone):
        sim.mouse.drag((60, 25), (200, 90))
    monitor.refresh()
    np.testing.assert_array_equal(watched.framebuffer.memory, alone.framebuffer.memory)
    np.testing.assert_array_equal(monitor.screen, alone.screenshot())
    assert (monitor.picture != monitor.screen).any()


def test_function_keys_switch_views_on_and_off(sim):
    monitor = Inspected(sim)
    assert not monitor.overlay.handle_key("a")
    for key in ("f1", "f3"):
        for is_on in (True, False):
            assert monitor.overlay.handle_key(key)
            assert monitor.refresh() == [sim.desktop.bounds]
            assert (monitor.picture != sim.screenshot()).any() == is_on


def test_elements_that_look_alike_get_their_own_colours(sim):
    window = plain_window(sim, -20, 0, 300, 100)
    window.color = 0x808080
    for x in (40, 80):
        window.add(Probe((x, 0, 40, 40)))
    sim.desktop.create_window(100, 0, 50, 50, 0x808080, decorated=False)
    monitor = Inspected(sim, "index")
    monitor.refresh()
    assert len(np.unique(monitor.screen[20, :280], axis=0)) == 1
    _, starts = np.unique(monitor.picture[20, :280], axis=0, return_index=True)
    assert sorted(starts) == [0, 20, 60, 100]


def test_damage_flashes_and_fades(sim):
    monitor = Inspected(sim, "damage")
    sim.desktop.create_window(10, 20, 30, 40, 0, decorated=False)
    monitor.refresh()
    tinted = (monitor.picture != monitor.screen).any(axis=-1)
    assert tinted.sum() == tinted[20:60, 10:40].sum() == 1200
    assert monitor.overlay.fading
    sim.wait(1)
    monitor.refresh()
    assert not monitor.overlay.fading
    np.testing.assert_array_equal(monitor.picture, monitor.screen)


def test_the_texts(sim, monkeypatch):
    written = []
    plain_window(sim, 500, 300, 140, 180).add(Probe(name="knob"))
    monkeypatch.setattr(wsbe.Painter, "text", lambda self, area, text, *_: written.append(text))
    monitor = Inspected(sim, "index", "packets")
    before = sim.pixels_written
    sim.feed(bytes.fromhex("29 05 FD"))
    monitor.refresh()
    said = " | ".join(written)
    assert "29 05 FD | 5 | 3 | 0 | left" in said
    assert f"{sim.pixels_written - before:,} of 307,200 pixels" in said
    assert "Window / knob" in said


def test_an_unknown_view_is_refused(sim):
    with pytest.raises(wsbe.InputError, match="index, damage, packets"):
        Inspected(sim, "xray")
