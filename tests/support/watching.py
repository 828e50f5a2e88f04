"""Elements and measurements that tests of the desktop share."""

import numpy as np

import wsbe

HANDLERS = "mouse_move mouse_over mouse_out mouse_down mouse_up click double_click wheel"


class Probe(wsbe.Element):
    """A rectangle that writes down the events that it gets."""

    def __init__(self, rect=None, name="probe", log=None, takes=HANDLERS + " key_down key_up"):
        super().__init__(rect, name)
        self.log = [] if log is None else log
        self.paints = 0
        for kind in takes.split():
            setattr(self, f"on_{kind}", lambda event: self.log.append((self.name, event)))

    def paint(self, painter):
        self.paints += 1
        painter.fill(self.bounds, 0x808080)


def story(log, *ignored):
    """A log as "name Event" strings. It is emptied."""
    told = [f"{name} {type(event).__name__}" for name, event in log if type(event) not in ignored]
    log.clear()
    return told


def plain_window(sim, *rect):
    return sim.desktop.create_window(*rect, decorated=False)


def pixels_touched(sim, action):
    """Where `action` writes to the framebuffer, found by poisoning it; and how many it counts."""
    counted = sim.pixels_written
    pixels = sim.system.framebuffer.pixels
    before = pixels.copy()
    poison = ~before
    pixels[...] = poison
    action()
    counted = sim.pixels_written - counted
    touched = (pixels != poison).any(axis=-1)
    pixels[~touched] = before[~touched]
    return touched, counted


def assert_equals_repaint(sim):
    frame = sim.screenshot()
    sim.system.framebuffer.pixels[...] = 0x55
    sim.desktop.repaint()
    differing = np.argwhere((sim.screenshot() != frame).any(axis=-1))
    assert not len(differing), f"{len(differing)} pixels differ, the first at (y, x) {differing[0]}"
