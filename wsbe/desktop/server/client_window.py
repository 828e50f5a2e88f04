"""Connects a client's memory to an ordinary window of the Desktop.

A present is copied, so no repaint can show what the client is drawing. The copy goes straight into
the window's picture, and the view's own, which repaints come from, is brought up to date only when
a repaint is asked for. A swap copies nothing: the client's buffer is inlaid in the window's layer.
"""

from mmap import mmap

from fakeos.errors import InputError
from fakeos.geometry import Rect
from wsbe.client.protocol import Close, Focus, Resize, buffers_in
from wsbe.desktop.server.client_view import View
from wsbe.desktop.window import Window
from wsbe.kernel.protocol import Rules
from wsbe.kernel.surface import Format, Surface


class ClientWindow:
    """The frame is the Desktop's, so it works even when the client does not."""

    def __init__(self, window: Window, view: View, memory: mmap, rules: Rules) -> None:
        self.window, self.view, self._rules = window, view, rules
        self._inside: Surface | None = None
        """The view's part of the window's picture, while frames bypass the view's painting."""
        self._shows_buffer = self._told_active = False
        self.attach(memory)
        try:
            window.add(view).focus()
        except InputError:
            window.close()
            raise
        self._lease = rules.note_window()
        window.on_close_request = lambda: view.post(Close(view.number))
        window.observers.append(self._tell_client)
        window.holds_client = True
        window.reshape()
        self._tell_client()

    def attach(self, memory: mmap) -> None:
        """Take the next frames from this memory, which the latest request describes."""
        self._copy_shown_buffer()
        _, _, width, height = self._rules.area
        self._memory = memory
        buffers = buffers_in(memory, width, height, 2 if self._rules.c.double_buffered else 1)
        self._buffers = [(Surface.wrap(each.pixels, Format.ARGB), each.stencil) for each in buffers]

    def write(self, offset: int, data: bytes) -> None:
        self._memory[offset : offset + len(data)] = data

    def present(self, area: Rect, with_stencil: bool) -> None:
        """Show a copy of an area of the client's buffer."""
        self._copy_shown_buffer()
        view, layer = self.view, self.window.layer
        source, stencil = self._buffers[self._lease.back]
        if view.frame.bounds != source.bounds:
            self.window.invalidate()
            view.set_size(*source.bounds[2:])
        if with_stencil:
            view.stencil[area.slices] = stencil[area.slices]
        if inside := self._inside or self._borrow_picture():
            inside.copy(area, source, 0, 0)
            layer.screen.touch(layer.number, area.moved(*self._corner))
        else:
            view.frame.copy(area, source, 0, 0)
            view.invalidate(area)

    def swap(self, area: Rect) -> None:
        """Show the client's buffer itself, of which an area differs from the last frame."""
        view, layer = self.view, self.window.layer
        source, stencil = self._buffers[self._lease.back]
        if not self._shows_buffer and view.frame.bounds != source.bounds:
            self.window.invalidate()
        view.frame, view.stencil, self._shows_buffer = source, stencil, True
        if self._inside or self._borrow_picture():
            layer.set_inlay(source, *self._corner)
            layer.screen.touch(layer.number, area.moved(*self._corner))
        else:
            view.invalidate(area)

    def destroy(self) -> None:
        """Close it and free its memory now, without waiting for the garbage collector."""
        self.view.post = lambda _: None
        self._inside = None
        self.window.layer.set_inlay(None)
        self.window.close()
        self.view.forget()
        del self._buffers, self._memory

    def _borrow_picture(self) -> Surface | None:
        """Let frames bypass the view's painting, if the window shows just their pixels."""
        view, window, backing = self.view, self.window, self.window.layer.backing
        alone = window.content.children == [view] and not view.children and window.opacity == 1
        if not (backing and alone and view.frame.bounds == view.rect) or backing.dirty:
            return None
        area = window.content.rect.moved(*backing.frame[:2])
        if area.intersect(backing.outline.opaque) == area:  # Elsewhere, top bytes would count.
            self._corner, backing.before_change = area[:2], self._give_picture_back
            self._inside = Surface.wrap(backing.picture.array[area.slices], Format.ARGB)
        return self._inside

    def _give_picture_back(self) -> None:
        """A repaint is coming, so the picture and the view must both hold the latest frame."""
        inside, frame, self._inside = self._inside, self.view.frame, None
        if inside and self._shows_buffer:
            inside.copy(inside.bounds, frame, 0, 0)
            self.window.layer.set_inlay(None)
        elif inside:
            frame.copy(inside.bounds, inside, 0, 0)

    def _copy_shown_buffer(self) -> None:
        """Have the view hold a copy, in place of a buffer that the client has swapped in."""
        if self._shows_buffer:
            self._give_picture_back()
            self.view.set_size(*self.view.frame.bounds[2:])
            self._shows_buffer = False

    def _tell_client(self) -> None:
        window, view, lease = self.window, self.view, self._lease
        if window.active != self._told_active:
            self._told_active = window.active
            view.post(Focus(view.number, window.active))
        across, down = window.border.size
        if self._rules.resized(lease, window.width - across, window.height - down):
            view.post(Resize(view.number, lease.told_width, lease.told_height))
