import pytest

import wsbe
from tests.support.watching import Probe, assert_equals_repaint, plain_window, story
from wsbe import MouseMove, MouseOut, MouseOver


@pytest.fixture
def sim():
    return wsbe.Simulator("640x480x32", pointer=(639, 479))


def test_a_policy_hears_everything_before_the_elements(sim):
    log = []

    class Listening(wsbe.Policy):
        pass

    for hook in ("opened", "closed", "pointed", "pressed", "ignored", "clicked", "key"):
        setattr(Listening, hook, lambda self, *_, hook=hook: log.append(hook))
    sim.desktop.policy = Listening(sim.desktop)
    window = plain_window(sim, 0, 0, 100, 100)
    probe = window.add(Probe(takes=""))
    probe.on_click = lambda event: log.append("on_click")
    probe.on_key_down = lambda event: log.append("on_key_down")
    sim.mouse.click(probe)
    sim.keyboard.press("a")
    window.close()
    assert " ".join(log) == "opened pointed pressed ignored on_click key on_key_down closed"
    sim.mouse.click(sim.desktop.create_window(0, 0, 200, 100).find("close"))
    assert log[-2:] == ["pressed", "clicked"]


def test_the_bare_policy_neither_raises_nor_drags(sim):
    sim.desktop.policy = wsbe.Policy(sim.desktop)
    under, over = (sim.desktop.create_window(x, 10, 200, 100) for x in (10, 150))
    sim.mouse.drag((40, 25), (90, 200))
    assert (sim.desktop.windows, under.origin, over.active) == ([under, over], (10, 10), True)


def test_a_kept_press_reaches_no_element_and_may_start_a_drag(sim):
    class AltDrag(wsbe.Floating):
        def pressed(self, target, event):
            if target and wsbe.Modifier.ALT in self.desktop.input.modifiers:
                self.start_move(self.desktop.window_of(target))
                return True
            return super().pressed(target, event)

    sim.desktop.policy = AltDrag(sim.desktop)
    window = sim.desktop.create_window(100, 100, 200, 150)
    probe = window.add(Probe(takes="mouse_down mouse_up click mouse_move"))
    sim.mouse.move_to(200, 200)
    sim.keyboard.press("alt")
    sim.mouse.drag((200, 200), (230, 210), button="right")
    assert window.origin == (130, 110)
    assert story(probe.log) == ["probe MouseMove"]


def test_a_grab_of_ones_own_ends_once(sim):
    ends, moves = [], []

    class Band(wsbe.Grab):
        def move(self, x, y):
            moves.append((x, y))

        def end(self, dropped):
            ends.append(dropped)

    class Selecting(wsbe.Floating):
        def pressed(self, target, event):
            self.desktop.input.start_grab(Band())

    sim.desktop.policy = Selecting(sim.desktop)
    sim.mouse.drag((600, 400), (610, 405))
    sim.mouse.press()
    plain_window(sim, 0, 0, 5, 5).close()
    sim.desktop.create_window(0, 0, 200, 100, role="modal")
    sim.mouse.move_by(1, 1)
    sim.mouse.release()
    assert (moves, ends) == ([(610, 405)], [True, False])


def test_bindings_are_data_and_keep_the_release_too(sim):
    fired = []
    probe = plain_window(sim, 0, 0, 100, 100).add(Probe())
    probe.focus()
    sim.desktop.policy.bindings["Shift + Ctrl + T"] = lambda: fired.append(1)
    del sim.desktop.policy.bindings["ctrl+tab"]
    sim.keyboard.tap("ctrl", "shift", "t")
    sim.keyboard.tap("ctrl", "t")
    sim.keyboard.tap("ctrl", "tab")
    keys = [event.key for _, event in probe.log if event.key not in ("ctrl", "shift")]
    assert (fired, keys) == ([1], ["t", "t", "tab", "tab"])


@pytest.mark.parametrize("shortcut", ["ctrl+return", "control+t", ""])
def test_a_misspelt_binding_is_named(sim, shortcut):
    sim.desktop.policy.bindings[shortcut] = print
    with pytest.raises(wsbe.InputError, match="shortcut '"):
        sim.keyboard.press("a")


def test_a_class_is_no_policy(sim):
    with pytest.raises(wsbe.InputError, match=r"Mine\(desktop\)"):
        sim.desktop.policy = wsbe.Floating


def test_lowering_and_activating_are_apart(sim):
    one, two, three = (sim.desktop.create_window(10, 10, 200, 100) for _ in range(3))
    three.lower()
    assert (sim.desktop.windows, three.active) == ([three, one, two], True)
    one.activate()
    assert (sim.desktop.window_at(50, 50), sim.desktop.active_window) == (two, one)
    assert_equals_repaint(sim)


def test_the_mouse_aims_at_what_shows_of_an_element(sim):
    probe = plain_window(sim, 0, 0, 100, 100).add(Probe())
    cover = plain_window(sim, 0, 0, 100, 97)
    sim.mouse.click(probe)
    assert story(probe.log, MouseMove, MouseOver, MouseOut)[-1] == "probe Click"
    cover.resize(100, 100)
    cover.raise_()
    with pytest.raises(wsbe.InputError, match="covered"):
        sim.mouse.click(probe)
    probe.remove()
    with pytest.raises(wsbe.InputError, match="not on the screen"):
        sim.mouse.move_to(probe)


def test_the_mouse_aims_at_a_solid_with_a_hole():
    sim = wsbe.Simulator(scene="gizmo")
    editor = sim.desktop.active_window.find("scene")
    sim.mouse.click(editor.find("Torus"))
    assert editor.gizmo.target.name == "Torus"


def test_a_live_desktop_outlives_a_broken_grab_and_a_broken_cursor(sim, capsys):
    class Broken(wsbe.Grab):
        cursor = "move"

        def move(self, x, y):
            raise KeyError("mine")

    sim.desktop.guard.keep_going = True
    sim.mouse.press()
    sim.desktop.input.start_grab(Broken())
    sim.mouse.move_by(-5, -5)
    sim.mouse.release()
    errors = capsys.readouterr().err
    assert "KeyError: 'mine'" in errors and "cursor 'move': must be one of wsbe.cursors" in errors
    assert_equals_repaint(sim)
