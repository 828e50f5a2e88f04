import pytest

import wsbe
from tests.support.watching import Probe, story


@pytest.mark.parametrize("theme", ["default", "classic"])
@pytest.mark.parametrize(
    "make",
    [
        lambda hear: wsbe.Button("Go", hear),
        lambda hear: wsbe.Checkbox("Tick", on_change=hear),
        lambda hear: wsbe.Slider(on_change=hear),
        lambda hear: wsbe.TextField("text", hear),
        lambda hear: wsbe.ListView("abcdefg", hear),
    ],
)
def test_a_widget_in_a_disabled_box_looks_it_and_takes_nothing(make, theme):
    sim, heard = wsbe.Simulator("320x200x32", pointer=(319, 199), theme=theme), []
    widget = make(lambda *_: heard.append(1))
    box = sim.desktop.create_window(0, 0, 200, 100).add(wsbe.Column(widget))

    def use():
        sim.mouse.click(widget)
        sim.keyboard.type("\t x")

    enabled, box.enabled = sim.screenshot(), False
    assert (sim.screenshot() != enabled).any()
    use()
    assert (heard, sim.desktop.focused) == ([], None)
    box.enabled = True
    use()
    assert heard


def test_disabling_takes_the_mouse_and_the_keys_at_once():
    sim = wsbe.Simulator("320x200x32")
    probe = sim.desktop.create_window(0, 0, 200, 100).add(Probe())
    probe.focus()
    sim.mouse.move_to(probe)
    sim.mouse.press()
    probe.log.clear()
    probe.enabled = False
    sim.mouse.move_by(1, 1)
    sim.mouse.release()
    sim.keyboard.tap("a")
    assert story(probe.log) == ["probe MouseOut"]
