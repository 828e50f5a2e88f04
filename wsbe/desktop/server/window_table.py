"""A client's windows on the Desktop, and what each granted request does to them."""

from collections.abc import Callable
from mmap import mmap

from fakeos.errors import InputError
from wsbe.client import protocol
from wsbe.client.protocol import TYPES, CursorShape, Measures, Message
from wsbe.desktop.desktop import Desktop
from wsbe.desktop.server.client_view import View
from wsbe.desktop.server.client_window import ClientWindow
from wsbe.desktop.server.memory import map_memory
from wsbe.desktop.window import Window
from wsbe.kernel.protocol import Rules
from wsbe.ui import cursors


class WindowTable:
    def __init__(self, desktop: Desktop, rules: Rules, post: Callable[[Message], None]) -> None:
        self._desktop, self._rules, self._post = desktop, rules, post
        self._windows: dict[int, ClientWindow] = {}
        if latest := desktop.input.latest_key:
            event, time = latest
            idle = desktop.timers.now - time
            rules.note_arrival(desktop.input.press_count, event.key, event.modifiers.value, idle)
        else:
            rules.note_arrival(desktop.input.press_count, "", 0, 0)

    def do(self, descriptor: int | None) -> None:
        """Do the request that was just granted, or raise InputError with why it cannot be done."""
        rules, request = self._rules, self._rules.request
        kind = TYPES.get(request.type)
        if client := self._windows.get(request.window):
            window = client.window
        match kind:
            case protocol.Swap if client:
                client.swap(rules.area)
            case protocol.Present if client:
                client.present(rules.area, request.present.stencil)
            case None if client:
                client.write(request.write.offset, rules.data)
            case protocol.Create | protocol.Popup:
                self._open(map_memory(descriptor, rules.c.memory_bytes), kind is protocol.Popup)
                return
            case protocol.Attach if client:
                client.attach(map_memory(descriptor, rules.c.memory_bytes))
            case protocol.Move:
                window.move_to(request.move.x, request.move.y)
            case protocol.SetTitle:
                window.title = _printable(rules.text)
            case protocol.SetCursor if client:
                client.view.cursor = getattr(cursors, CursorShape(request.set.value).name)
            case protocol.SetAlpha:
                window.alpha = bool(request.set.value)
            case protocol.Destroy:
                self._destroy(request.window)
            case protocol.Measure:
                desktop = self._desktop
                self._post(Measures(*desktop.make_frame().border, desktop.width, desktop.height))
        rules.note_done()

    def destroy_all(self) -> None:
        for number in list(self._windows):
            self._destroy(number)

    def _note_keys(self) -> None:
        active = self._desktop.active_window
        is_own = any(client.window is active for client in self._windows.values())
        self._rules.note_keys(self._desktop.input.press_count, active is not None and not is_own)

    def _destroy(self, number: int) -> None:
        self._note_keys()
        self._windows.pop(number).destroy()
        self._rules.end_lease(number)

    def _open(self, memory: mmap, is_popup: bool) -> None:
        self._note_keys()
        rules, behind = self._rules, not self._rules.c.may_take_keys
        window = self._open_popup(behind) if is_popup else self._open_window(behind)
        view = View(rules.request.window, self._post)
        self._windows[view.number] = ClientWindow(window, view, memory, rules)
        if is_popup and behind:  # A popup would lie over the user's window.
            window.close()

    def _open_window(self, behind: bool) -> Window:
        desktop, rules = self._desktop, self._rules
        (x, y, width, height), decorated = rules.area, bool(rules.request.create.decorated)
        across, down = desktop.make_frame().border.size if decorated else (0, 0)
        rect, title = (x, y, width + across, height + down), _printable(rules.text)
        return desktop.create_window(*rect, title=title, decorated=decorated, behind=behind)

    def _open_popup(self, behind: bool) -> Window:
        desktop, number = self._desktop, self._rules.request.popup.owner
        owner = self._windows[number]
        if not owner.window.visible:
            raise InputError(f"window {number} is not on the screen, so it has no popups")
        area = self._rules.popup_area(owner.view.origin, (desktop.width, desktop.height))
        return desktop.create_window(*area, role="popup", owner=owner.window, behind=behind)


def _printable(title: str) -> str:
    return "".join(character if character.isprintable() else " " for character in title)
