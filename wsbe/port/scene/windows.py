"""Writes a window as a struct of its widgets, and a function that opens it."""

from textwrap import indent

from wsbe.desktop.roles import Role
from wsbe.desktop.window import Window
from wsbe.kernel import drag
from wsbe.kernel.drag import Snap
from wsbe.port import fonts
from wsbe.port.c_source import INDENT, color, identifier
from wsbe.port.frame import bake_outline, title_font
from wsbe.port.sample_window import SampleWindow
from wsbe.port.scene.source import SceneSource
from wsbe.port.scene.widgets import Form
from wsbe.port.theme import bake_frames

SNAPS = {Snap.LEFT: "WK_SNAP_LEFT", Snap.RIGHT: "WK_SNAP_RIGHT", Snap.MAXIMIZED: "WK_MAXIMIZED"}


def write_window(window: Window, corner: tuple[int, int], source: SceneSource) -> str:
    """Return the name of the `wk_opener` that opens it, which is to be called with `corner`."""
    form = Form(window, source)
    fields = _fields(window, source)
    settings = [f"it->form.window.{field} = {value};" for field, value in fields.items()]
    form.add_content()
    lines = [*settings, *form.lines, "", *_opening(window, corner, form.once_open)]
    body = indent("\n".join(lines), INDENT)
    if body not in source.openers:
        name = identifier(window.title or str(window.role), "window")
        function, struct = source.names.new(f"open_{name}"), source.names.new(f"{name}_window")
        if struct[0].isdigit():
            struct = source.names.new(f"window_{name}")
        prototype = f"wk_window *{function}(wk_desktop *desktop, int32_t x, int32_t y)"
        members = "".join(f"    {member};\n" for member in ["wk_form form", *form.members])
        source.declarations.append(
            f"typedef struct {struct} {{\n{members}}} {struct};\n\n{prototype};\n"
        )
        source.definitions.append(
            f"{prototype}\n{{\n"
            f"    {struct} *it = wk_new_form(desktop, sizeof *it);\n"
            f"    if (!it)\n        return NULL;\n{body}\n}}\n"
        )
        source.openers[body] = function
    source.opened_by[window] = source.openers[body]
    return source.openers[body]


def write_raiser(window: Window, source: SceneSource) -> str:
    """Return the name of a `wk_opener` that raises a window, or opens it if it is closed."""
    opener = source.opened_by[window]
    function = source.names.new(opener.replace("open_", "show_", 1))
    source.definitions.append(
        f"static wk_window *{function}(wk_desktop *desktop, int32_t x, int32_t y)\n{{\n"
        f"    wk_window *window = wk_find_window(desktop, {source.string(window.title)});\n"
        f"    if (!window)\n        return {opener}(desktop, x, y);\n"
        "    wk_raise_window(window);\n    return window;\n}\n"
    )
    return function


def _opening(window: Window, corner: tuple[int, int], once_open: list[str]) -> list[str]:
    area = _area(window, corner)
    lines = [] if area.startswith("(wk_rect){x, y") else ["(void)x, (void)y;"]
    afterwards = []
    if window.snapped:
        afterwards.append(f"wk_snap_window(window, {SNAPS[window.snapped]});")
    afterwards += once_open
    if not window.visible:
        afterwards.append("wk_minimize(window);")
    call = f"wk_open_form(&it->form, {area});"
    if not afterwards:
        return [*lines, f"return {call}"]
    lines += [f"wk_window *window = {call}", "if (!window)", "    return NULL;"]
    return [*lines, *afterwards, "return window;"]


def _area(window: Window, corner: tuple[int, int]) -> str:
    """A window that fills the screen, or lies in its middle, does so in any video mode."""
    desktop = window.desktop
    x, y, width, height = rect = window.loose_rect if window.snapped else window.rect
    if rect == desktop.bounds:
        return "(wk_rect){0, 0, desktop->width, desktop->height}"
    if rect == desktop.work_area:
        return "desktop->work_area"
    if window.role is Role.MODAL and rect == drag.centered(desktop.work_area, width, height):
        return f"wk_centered(desktop->work_area, {width}, {height})"
    if (x, y) == corner or window.role is Role.NORMAL:
        return f"(wk_rect){{x, y, {width}, {height}}}"
    return f"(wk_rect){{{x}, {y}, {width}, {height}}}"


def _fields(window: Window, source: SceneSource) -> dict[str, object]:
    """The fields of a window's `wk_window` that are not zero."""
    has_color = window._content._has_color
    fields: dict[str, object] = {
        "title": window.title and source.string(window.title),
        "role": window.role is not Role.NORMAL and f"WK_{window.role.name}",
        "background": has_color and color(window.color),
        "alpha": window.alpha and "true",
        "transparency": window.layer.transparency,
        "fixed_size": not window.resizable and "true",
    }
    if window.frame is None:
        fields |= {"frameless": "true", "shape": _shape(window, source)}
    else:
        fields["frame_theme"] = _own_frame(window, source)
    if window.frame and window._min_size:
        (width, height), (across, down) = window.min_size, window.border.size
        fields |= {"min_width": max(0, width - across), "min_height": max(0, height - down)}
        if width < window.frame.min_size[0] or height < window.frame.min_size[1]:
            source.leave(window, "its min_size is raised to that of its frame")
    if type(window).paint is not Window.paint or len(window.elements) > 1 + window.decorated:
        source.leave(window, "what it draws outside its content and its frame is not exported")
    if window.observers:
        source.leave(window, "its observers are not exported")
    return {field: value for field, value in fields.items() if value}


def _shape(window: Window, source: SceneSource) -> str:
    backing = window.layer.backing
    if not (backing and backing.outline.coverage):
        return ""
    size = window.width, window.height
    return "&" + source.define("wk_frame", "shape", bake_outline(backing.outline, size))


def _own_frame(window: Window, source: SceneSource) -> str:
    """A frame is drawn over its window's colour, so another colour makes another frame."""
    make_frame = None if window._make_frame == window.desktop.make_frame else window._make_frame
    key = window.color, make_frame, window._silhouette.shadow, window._silhouette.radius
    if key == (source.theme.WINDOW, None, None, None):
        return ""
    if key not in source.frames:
        sample = SampleWindow(source.theme, *key)
        font = title_font(sample)
        fields = dict(bake_frames(sample, font))
        if fonts.look_of(font) != fonts.look_of(title_font(SampleWindow(source.theme))):
            fields["title_font"] = "&" + source.baked_font(font)
        source.frames[key] = "&" + source.define("wk_theme", "frame", fields)
    return source.frames[key]
