"""Writes the windows and widgets that a scene builds as plain C.

The scene's `build` runs on a real desktop, and so does each window opener of its taskbar. What they
leave there is then read: each window becomes a struct and a function that opens it (`windows`), and
each widget a few lines of that function (`widgets`). No other callback runs. Those become empty C
functions (`callbacks`), and pictures and fonts become constant data (`source`).
"""

import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from fakeos.errors import InputError
from wsbe.base.user_code import is_ours
from wsbe.desktop import scenes
from wsbe.desktop.desktop import Desktop
from wsbe.desktop.roles import Role
from wsbe.desktop.shell.floating import Floating
from wsbe.desktop.shell.menu import is_divider
from wsbe.desktop.shell.taskbar import Application, Applications, Clock, Taskbar
from wsbe.desktop.simulator import Simulator
from wsbe.desktop.window import Window
from wsbe.kernel import rules
from wsbe.port.c_source import color, identifier
from wsbe.port.key_table import typeable
from wsbe.port.scene.callbacks import Callback
from wsbe.port.scene.source import DATA, HEADER, SOURCE, SceneSource
from wsbe.port.scene.windows import write_raiser, write_window
from wsbe.port.theme import THEME_FILES, theme_files
from wsbe.port.widget_theme import WIDGET_THEME, widget_theme
from wsbe.ui import cursors
from wsbe.ui.theme import Theme
from wsbe.ui.wallpaper import Fit

SCENE_FILES = (*THEME_FILES, WIDGET_THEME, HEADER, SOURCE, DATA)
OPENING_ORDER = [Role.PANEL, Role.DESKTOP, Role.NORMAL, Role.MODAL, Role.POPUP]
"""Panels come first, as they make the work area; and dialogs last, as they block the others."""
FAILED = "    return false;"


class ExportedScene(NamedTuple):
    files: dict[str, str]
    """The text of each of `SCENE_FILES`."""
    callbacks: list[Callback]
    left_behind: list[str]
    theme: Theme
    """The one that the scene ended up in."""


def export_scene(
    scene: scenes.SceneSource, theme: Theme, mode: str | int, characters: str
) -> ExportedScene:
    with Simulator(mode, theme=theme) as simulator, _naming_the_line():
        desktop = simulator.desktop
        bindings = dict(desktop.policy.bindings)
        scenes.build(scene, desktop)
        source = SceneSource(desktop.theme)
        _write_start(desktop, source)
        _list_the_rest(desktop, bindings, source)
        desktop.guard.report()
        characters += source.characters()
        files = theme_files(source.theme, characters, source.typed_in, source.fonts)
        files[WIDGET_THEME] = widget_theme(source.theme, characters, source.left_behind)
        files |= source.files(characters + (typeable() if source.typed_in else ""))
    left_behind = list(dict.fromkeys(source.left_behind))
    return ExportedScene(files, source.callbacks.all, left_behind, source.theme)


@contextmanager
def _naming_the_line() -> Iterator[None]:
    """An opener, or an element's `paint`, is the user's code and may raise anything."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        theirs = [each for each in frames if not is_ours(each.filename)]
        place = (theirs or frames)[-1]
        cause = f"{type(error).__name__}: {error}"
        raise InputError(f"{place.filename}:{place.lineno}: {cause}") from error


def _write_start(desktop: Desktop, source: SceneSource) -> None:
    """The body of `open_scene`."""
    lines = source.start
    lines.append("desktop->widget_theme = &wk_exported_widget_theme;")
    _write_background(desktop, source)
    windows = sorted(desktop.stack.windows, key=lambda window: OPENING_ORDER.index(window.role))
    active, taskbars = desktop.active_window, {}
    shown = [w for w in windows if w.role in (Role.NORMAL, Role.MODAL) and w.visible]
    is_usual = active is (shown[-1] if shown else None) or (active and active.role is Role.POPUP)
    for window in windows:
        if window.role is Role.POPUP:
            source.leave(window, "a popup is not exported; open it with wk_open_menu")
            continue
        if isinstance(window, Taskbar):
            taskbars[window] = plan = source.names.new("taskbar")
            lines += [f"if (!wk_open_taskbar(desktop, &{plan}))", FAILED]
        else:
            x, y, _, _ = window.loose_rect if window.snapped else window.rect
            lines += [f"if (!{write_window(window, (x, y), source)}(desktop, {x}, {y}))", FAILED]
        if window is active and not is_usual:
            lines.append("wk_window *active = desktop->top;")
    if not is_usual:
        lines.append(f"wk_activate(desktop, {'active' if active else 'NULL'});")
    # The openers run last, so that the windows above were read as `build` left them.
    for taskbar, plan in taskbars.items():
        _write_taskbar(taskbar, plan, source)


def _write_background(desktop: Desktop, source: SceneSource) -> None:
    if desktop.background is not None:
        source.start.append(f"wk_set_background(desktop->screen, {color(desktop.background)});")
    if desktop.wallpaper and not desktop.wallpaper.picture.bounds.empty:
        picture, fit = desktop.wallpaper
        if picture.bounds == desktop.bounds and fit is Fit.CORNER:
            fit = Fit.SCALE  # It was made for the screen, so it should cover any other one too.
        name = source.define("wk_surface", "wallpaper", picture)
        source.start += [f"if (!wk_set_wallpaper(desktop, &{name}, WK_FIT_{fit.name}))", FAILED]


def _write_taskbar(taskbar: Taskbar, plan: str, source: SceneSource) -> None:
    items = _write_menu(taskbar._applications, "launcher", taskbar.desktop, source, ())
    fields = {
        "items": items,
        "label": source.string(taskbar._launcher.text),
        "edge": f"WK_AT_{taskbar._edge.name}",
    }
    if taskbar._first in taskbar._applications and taskbar._first:
        fields["first"] = f"&{items}[{list(taskbar._applications).index(taskbar._first)}]"
    if taskbar._clock:
        fields["clock"] = source.callbacks.clock(taskbar._clock)
    body = "".join(f"    .{field} = {value},\n" for field, value in fields.items())
    source.definitions.append(f"static const wk_taskbar_plan {plan} = {{\n{body}}};\n")
    strip, *added = taskbar.content.elements
    if added or len(strip.elements) > 2 + bool(taskbar._clock) or type(taskbar) is not Taskbar:
        source.leave(taskbar, "what was added to the taskbar is not exported")


def _write_menu(
    applications: Applications,
    name: str,
    desktop: Desktop,
    source: SceneSource,
    above: tuple[Applications, ...],
) -> str:
    """Define an array of `wk_menu_item`, and return its name."""
    rows = []
    for text, choice in applications.items():
        row = f".text = {source.string(text)}"
        if any(choice is menu for menu in (*above, applications)):
            source.leave(text, "a menu that leads back to an earlier one is not exported")
        elif isinstance(choice, Mapping) and choice:
            submenu = _write_menu(choice, text, desktop, source, (*above, applications))
            row += f", .submenu = {submenu}"
        elif callable(choice) and not is_divider(text):
            row += f", {_write_opener(text, choice, desktop, source)}"
        rows.append(f"    {{{row}}},\n")
    array = source.names.new(f"menu_of_{identifier(name, 'items')}")
    source.definitions.append(
        f"static const wk_menu_item {array}[] = {{\n{''.join(rows)}    {{0}},\n}};\n"
    )
    return array


def _write_opener(text: str, opener: Application, desktop: Desktop, source: SceneSource) -> str:
    """Run an opener, and return the field of its menu item. One that opens nothing is an action."""
    before, corner = set(desktop.stack.windows), rules.cascade(0)
    try:
        returned: Window | None = opener(desktop, corner, corner)
    except SystemExit:
        returned = None
    if desktop.theme is not source.theme:
        desktop.theme = source.theme
        source.leave(text, "C has one theme, which this item of the taskbar cannot change")
    if returned and returned in source.opened_by and not returned.closed:
        return f".open = {write_raiser(returned, source)}"
    new = [window for window in desktop.stack.windows if window not in before]
    opened = [w for w in new if w.role is not Role.POPUP and not isinstance(w, Taskbar)]
    main = returned if returned in opened else next(iter(opened), None)
    function = main and write_window(main, (corner, corner), source)
    for window in new:
        if window is not main:
            source.leave(window, f"only one window of the taskbar's item {text!r} is exported")
        window.close()
    if function:
        return f".open = {function}"
    return f".action = {source.callbacks.action(opener, text, 'taskbar', 'is chosen')}"


def _list_the_rest(desktop: Desktop, bindings: Mapping[str, object], source: SceneSource) -> None:
    policy = desktop.policy
    if type(policy) is not Floating or vars(policy).keys() != vars(Floating(desktop)).keys():
        source.leave(type(policy).__name__, "a policy is not exported; write a wk_policy")
    for shortcut, action in policy.bindings.items():
        if shortcut not in bindings or (type(policy) is Floating and action != bindings[shortcut]):
            source.leave(shortcut, "a shortcut is not exported; take it in a wk_policy's key hook")
    for action in desktop.timers.actions:
        if not isinstance(getattr(action, "__self__", None), Clock):
            source.leave(_name_of(action), "a timer is not exported; call it from your main loop")
    for listener in (*desktop.input.mouse_listeners.current, *desktop.input.key_listeners.current):
        source.leave(_name_of(listener), "a listener to all input is not exported")
    if desktop.cursor is not cursors.ARROW:
        source.leave("desktop.cursor", "it is not exported; put it into the theme's cursors")


def _name_of(function: object) -> str:
    return getattr(function, "__qualname__", type(function).__name__).replace(".<locals>", "")
