import random

import numpy as np
import pytest

import wsbe
from tests.support.random_use import act
from tests.support.watching import Probe, assert_equals_repaint, story
from wsbe import KeyEvent, MouseMove, MouseOut, MouseOver, Rect
from wsbe.apps.scenes.tiling import Tiling

ROLES = ["desktop", "normal", "panel", "modal", "popup"]


@pytest.fixture
def sim():
    return wsbe.Simulator("640x480x32", pointer=(639, 479))


@pytest.fixture
def desktop(sim):
    return sim.desktop


def test_roles_keep_their_order_whatever_is_raised_or_lowered(desktop):
    windows = {role: desktop.create_window(0, 0, 200, 100, role=role) for role in ROLES}
    for role in reversed(ROLES):
        windows[role].lower()
        assert desktop.window_at(100, 60) is windows[role]
        windows[role].close()
        if not windows["desktop"].closed:
            windows["desktop"].raise_()
    with pytest.raises(wsbe.InputError, match="role 'menu': must be one of desktop, normal"):
        desktop.create_window(0, 0, 9, 9, role="menu")


def test_only_normal_windows_have_taskbar_buttons(desktop):
    bar = wsbe.Taskbar(desktop, {})
    for role in ROLES:
        desktop.create_window(200, 200, 200, 100, title=role, role=role)
    desktop.settle()
    assert [task.name for task in bar.find("tasks").children] == ["task normal"]
    assert [window.title for window in desktop.windows] == ["normal", "modal"]


def test_a_popup_closes_on_a_press_elsewhere_and_gives_the_keys_back(sim, desktop):
    first, _ = (desktop.create_window(x, 0, 200, 100) for x in (0, 300))
    panel = desktop.create_window(0, 440, 640, 40, role="panel")
    first.activate()
    popup = desktop.create_window(40, 400, 120, 70, role="popup")
    child = desktop.create_window(160, 400, 120, 70, role="popup", owner=popup)
    sim.mouse.click(child)
    assert desktop.popups == [popup, child]
    sim.mouse.drag((50, 460), (90, 300))
    assert (desktop.popups, popup.origin) == ([popup], (40, 400))
    sim.mouse.click(panel)
    assert (popup.closed, desktop.active_window) == (True, first)


def test_a_popup_goes_with_its_owner_which_looks_active_meanwhile(sim, desktop):
    window = desktop.create_window(0, 0, 200, 100)
    title = sim.screenshot()[:30]
    popup = desktop.create_window(50, 50, 50, 50, role="popup", owner=window)
    np.testing.assert_array_equal(sim.screenshot()[:30], title)
    window.minimize()
    assert (popup.closed, desktop.active_window) == (True, None)


def test_panels_reserve_their_edges_and_maximised_windows_follow(desktop):
    window = desktop.create_window(50, 50, 200, 100)
    window.maximize()
    top = desktop.create_window(0, 0, 640, 24, role="panel")
    left = desktop.create_window(0, 24, 60, 456, role="panel")
    desktop.create_window(220, 430, 200, 40, role="panel")  # A dock, a little off the edge.
    desktop.create_window(300, 200, 50, 20, role="panel")  # This one lies at no edge.
    assert window.rect == desktop.work_area == (60, 24, 580, 406)
    assert window.active
    top.resize(640, 30)
    left.close()
    assert window.rect == (0, 30, 640, 400)


def test_a_panel_takes_the_keys_only_for_a_text_field(sim, desktop):
    window = desktop.create_window(50, 50, 200, 100)
    field, button = wsbe.TextField(), wsbe.Button("Go")
    desktop.create_window(0, 0, 640, 28, role="panel").add(wsbe.Row(field, button))
    sim.mouse.click(button)
    assert window.active
    sim.mouse.click(field)
    sim.keyboard.type("hi")
    assert field.text == "hi"


def test_a_dialog_takes_the_mouse_in_mid_drag_and_keeps_the_keys_until_it_closes(sim, desktop):
    window = desktop.create_window(0, 0, 200, 100)
    sim.mouse.move_to(50, 15)
    sim.mouse.press()
    dialog = desktop.create_window(300, 200, 200, 100, role="modal")
    sim.mouse.move_by(40, 40)
    sim.mouse.release()
    late = desktop.create_window(0, 200, 200, 100)
    sim.mouse.click(window.find("close"))
    sim.keyboard.tap("alt", "tab")
    assert (window.origin, window.closed, desktop.active_window) == ((0, 0), False, dialog)
    assert desktop.windows == [window, late, dialog]
    sim.mouse.click(dialog.find("close"))
    assert (desktop.modal, desktop.active_window) == (None, late)


def test_a_dialog_opened_by_a_click_stops_the_double_click(sim, desktop):
    probe = desktop.create_window(0, 0, 200, 100).add(Probe(takes="double_click"))
    sim.mouse.click(probe)
    probe.on_click = lambda event: desktop.create_window(300, 200, 200, 100, role="modal")
    sim.mouse.click()
    assert (probe.log, desktop.modal is not None) == ([], True)


def test_a_menu_works_in_a_dialog(sim, desktop):
    chosen, dialog = [], desktop.create_window(300, 200, 200, 100, role="modal")
    menu = wsbe.open_menu(dialog, 10, 40, {"Yes": lambda: chosen.append(1)})
    sim.mouse.click(menu.find("Yes"))
    assert (chosen, desktop.active_window) == ([1], dialog)


@pytest.mark.parametrize("decorated", [False, True])
def test_the_top_byte_counts_only_with_alpha(sim, desktop, decorated):
    desktop.set_background(0x0000FF)
    colors = [0x00000000, 0x80800000, 0x80FF0000, 0xFF00FF00]
    for y, alpha in ((0, True), (200, False)):
        window = desktop.create_window(0, y, 200, 100, decorated=decorated, alpha=alpha)
        window.pixels[20, 20:24] = colors
        x, y = np.add(window.content.origin, 20)
        shown = [int.from_bytes(bytes(pixel)) for pixel in sim.screenshot()[y, x : x + 5]]
        opaque = [0x000000, 0x800000, 0xFF0000, 0x00FF00, wsbe.theme.WINDOW]
        assert shown == ([0x0000FF, 0x80007F, 0x80007F, 0x00FF00, 0x0000FF] if alpha else opaque)
    assert_equals_repaint(sim)


class Witness(Probe):
    """Fails if it gets input while a dialog other than its own is open."""

    focusable = True

    def __init__(self, desktop):
        super().__init__((0, 0, 70, 50))
        self.log, self.desktop, self.heard = self, desktop, 0

    def append(self, entry):
        self.heard += 1
        window = self.window
        while window and window.role == "popup":
            window = window.owner or window.opened_from
        assert isinstance(entry[1], MouseOut) or self.desktop.modal in (None, window)


@pytest.mark.parametrize("theme", ["default", "classic"])
@pytest.mark.parametrize("policy", [wsbe.Floating, Tiling])
@pytest.mark.parametrize("seeds", [range(1), pytest.param(range(1, 16), marks=pytest.mark.full)])
def test_random_use_of_every_role_equals_a_repaint_and_never_passes_a_dialog(policy, theme, seeds):
    witnesses, blocked = [], 0
    for seed in seeds:
        sim, rng = wsbe.Simulator("400x300x32", theme=theme), random.Random(seed)
        desktop = sim.desktop
        desktop.policy = policy(desktop)
        for step in range(600):
            if rng.random() < 0.25:
                witnesses += change_a_window(desktop, rng)
            modal, others = desktop.modal, [(w, w.rect) for w in desktop.windows]
            act(sim, rng)
            if modal and desktop.modal is modal:
                blocked += 1
                assert all(w is modal or (w.rect, w.closed) == (rect, False) for w, rect in others)
                assert desktop.active_window in (modal, *desktop.popups)
            if step % 10 == 0:
                assert_equals_repaint(sim)
    assert blocked > 10 and sum(witness.heard for witness in witnesses) > 50


def change_a_window(desktop, rng):
    windows = list(desktop.stack.windows)
    rect = Rect(*(rng.randint(-20, 250) for _ in "xy"), rng.randint(60, 220), rng.randint(40, 160))
    if not windows or (len(windows) < 9 and rng.random() < 0.5):
        role = rng.choice([*ROLES, "normal", "normal", "popup"])
        owner = rng.choice([None, *windows]) if role == "popup" else None
        window = desktop.create_window(*rect, role=role, owner=owner, alpha=rng.random() < 0.3)
        window.pixels[::3] = rng.getrandbits(32)
        return [window.add(Witness(desktop))]
    window = rng.choice([*windows, *[desktop.modal or windows[0]] * 3])
    changes = [window.close] * 3 + [window.raise_, window.lower, window.activate, window.minimize]
    if window.role != "panel":
        changes.append(window.toggle_maximized)
    rng.choice([*changes, lambda: window.place(rect)])()
    return []


def test_keys_for_a_hovered_element_stop_at_a_dialog(sim, desktop):
    probe = desktop.create_window(0, 0, 200, 100).add(Probe())
    sim.mouse.move_to(probe)
    desktop.create_window(300, 200, 200, 100, role="modal")
    sim.keyboard.tap("a")
    assert not any(isinstance(event, KeyEvent) for _, event in probe.log)
    assert story(probe.log, MouseMove, MouseOver) == ["probe MouseOut"]


@pytest.mark.parametrize("dialogs", [1, 2])
def test_a_window_opened_under_a_dialog_gets_the_keys_when_that_closes(desktop, dialogs):
    first = desktop.create_window(0, 0, 200, 100)
    desktop.create_window(0, 0, 200, 100, role="modal").close()
    assert first.active
    stacked = [desktop.create_window(0, 0, 200, 100, role="modal") for _ in range(dialogs)]
    document = desktop.create_window(0, 0, 400, 300)
    for dialog in reversed(stacked):
        assert dialog.active
        dialog.close()
    assert document.active
