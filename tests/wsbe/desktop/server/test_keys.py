# ruff: noqa: F811
"""Which client's new window gets the keys."""

import pytest

import wsbe
from tests.support.serving import served  # noqa: F401
from wsbe.client import Close, Focus, Key


def open_window(client, title):
    return client.create_window(20, 20, 200, 100, title)


def typed(client):
    return "".join(e.text for e in client.events() if isinstance(e, Key) and e.down)


def click(sim):
    sim.mouse.click(100, 100)


@pytest.mark.parametrize(
    ("before", "after", "gets_keys"),
    [
        (lambda sim: sim.keyboard.type("notes\n"), None, True),
        (lambda sim: sim.keyboard.tap("ctrl", "n"), None, True),
        (lambda sim: (sim.keyboard.type("pass"), click(sim)), None, True),
        (lambda sim: (sim.keyboard.type("pass"), sim.wait(3.1)), None, True),
        (lambda sim: (sim.keyboard.type("pass"), sim.wait(2.5)), None, False),
        (lambda sim: sim.keyboard.tap("shift", "p"), None, False),
        (click, lambda sim: (sim.mouse.move_by(5, 5), sim.wait(60)), True),
        (click, lambda sim: (sim.keyboard.type("sudo\n"), sim.wait(60)), False),
        (click, click, False),
        (click, lambda sim: sim.mouse.click(500, 400), True),  # No window has the keys then.
    ],
)
def test_it_depends_on_the_input_before_and_after_it_connects(served, before, after, gets_keys):
    sim, editor = served.sim, served.connect()
    open_window(editor, "editor")
    before(sim)
    newcomer = served.connect()
    if after:
        after(sim)
    open_window(newcomer, "new")
    typed(editor)
    sim.keyboard.type("word")
    assert (typed(newcomer), typed(editor)) == (("word", "") if gets_keys else ("", "word"))
    assert sim.desktop.windows[-1].title == ("new" if gets_keys else "editor")


def test_the_client_in_use_keeps_the_keys_when_it_adds_or_replaces_a_window(served):
    open_window(served.connect(), "other")
    sim, game = served.sim, served.connect()
    first = open_window(game, "first")
    sim.keyboard.type("a")
    second = open_window(game, "second")
    sim.keyboard.type("f")
    first.close(), second.close()
    open_window(game, "third")
    assert sim.desktop.active_window.title == "third"


def test_a_window_that_was_not_asked_for_is_the_last_to_inherit_the_keys(served):
    sim, idle, editor = served.sim, served.connect(), served.connect()
    open_window(editor, "editor")
    dialog = open_window(editor, "dialog")
    sim.keyboard.type("name")
    open_window(idle, "idle")
    dialog.close()
    assert sim.desktop.active_window.title == "editor"


def test_a_popup_of_a_client_that_is_not_in_use_is_closed_at_once(served):
    sim, idle, editor = served.sim, served.connect(), served.connect()
    owner = open_window(idle, "idle")
    open_window(editor, "editor")
    sim.keyboard.type("pass")
    typed(idle), typed(editor)
    popup = idle.create_popup(owner, 0, 0, 640, 480)
    popup.present()
    assert [(type(event), event.window) for event in idle.events()] == [(Close, popup)]
    assert not sim.desktop.popups
    assert not [event for event in editor.events() if isinstance(event, Focus)]


def test_no_policy_gives_it_the_keys_of_the_desktops_own_window(served):
    class Eager(wsbe.Floating):
        def arrange(self):
            max(self.desktop.windows, key=lambda window: window.title).activate()

    sim, client = served.sim, served.connect()
    field = sim.desktop.create_window(0, 0, 200, 60, title="login").add(wsbe.TextField())
    field.focus()
    sim.desktop.policy = Eager(sim.desktop)
    sim.keyboard.type("pass")
    open_window(client, "new")
    sim.keyboard.type("word")
    assert field.text == "password"
