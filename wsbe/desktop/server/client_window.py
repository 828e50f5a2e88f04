"""Connects a client's shared memory to an ordinary window of the Desktop.

Shared memory is read only during a present, so no repaint can show what the client is drawing.
A present is copied straight into the window's picture. The view's own copy, which repaints come
from, is brought up to date only when a repaint is asked for.
"""

from fakeos.errors import InputError
from fakeos.geometry import Rect
from wsbe.client.protocol.messages import Close, Focus, Present, Resize
from wsbe.client.protocol.shared_buffer import BYTES_PER_PIXEL, MAX_SIDE, Buffer
from wsbe.desktop.server.client_view import View
from wsbe.desktop.window import Window
from wsbe.kernel.surface import Format, Surface


class ClientWindow:
    """The frame is the Desktop's, so it works even when the client does not."""

    def __init__(self, window: Window, view: View, buffer: Buffer, most_pixels: int) -> None:
        self.window, self.view, self._most_pixels = window, view, most_pixels
        self._inside: Surface | None = None
        """The view's part of the window's picture, while presents go straight there."""
        self.attach(buffer)
        self._told_size, self._told_active = self._source.bounds[2:], False
        try:
            window.add(view).focus()
        except InputError:
            window.close()
            raise
        window.on_close_request = lambda: view.post(Close(view.number))
        window.observers.append(self._tell_client)
        window.holds_client = True
        window.reshape()
        self._tell_client()

    def memory(self, attaching: int = 0) -> int:
        """The bytes that count against its client: by its buffer, its size or its last frame."""
        width, height = self._told_size
        pixels = attaching or self._buffer.pixels.size
        return BYTES_PER_PIXEL * max(pixels, width * height, self.view.stencil.size)

    def new_pixels(self) -> int:
        """How many pixels the next present must find room for."""
        return 0 if self.view.frame.bounds == self._source.bounds else self._buffer.pixels.size

    def attach(self, buffer: Buffer) -> None:
        """Take the next presents from this memory."""
        self._buffer, self._source = buffer, Surface.wrap(buffer.pixels, Format.ARGB)

    def present(self, request: Present) -> int:
        """Show an area of the shared memory, and return the number of pixels copied."""
        view, source, layer = self.view, self._source, self.window.layer
        area = Rect(request.x, request.y, request.width, request.height)
        if area != source.bounds and (area := area.intersect(source.bounds)).empty:
            return 0
        if self.new_pixels():
            self.window.invalidate()
            view.set_size(*source.bounds[2:])
        if request.stencil:
            view.stencil[area.slices] = self._buffer.stencil[area.slices]
        if inside := self._inside or self._borrow_picture():
            inside.copy(area, source, 0, 0)
            layer.screen.touch(layer.number, area.moved(*self._corner))
        else:
            view.frame.copy(area, source, 0, 0)
            view.invalidate(area)
        return area.width * area.height

    def destroy(self) -> None:
        """Close it and free its memory now, without waiting for the garbage collector."""
        self.view.post = lambda _: None
        self._inside = None
        self.window.close()
        self.view.forget()
        del self._buffer, self._source

    def _borrow_picture(self) -> Surface | None:
        """Let presents go straight to the window's picture, if it shows just their pixels."""
        view, window, backing = self.view, self.window, self.window.layer.backing
        alone = window.content.children == [view] and not view.children and window.opacity == 1
        if not (backing and alone and view.frame.bounds == view.rect) or backing.dirty:
            return None
        area = window.content.rect.moved(*backing.frame[:2])
        if area.intersect(backing.outline.opaque) == area:  # Elsewhere, top bytes would count.
            self._corner, backing.before_change = area[:2], self._save_presents
            self._inside = Surface.wrap(backing.picture.array[area.slices], Format.ARGB)
        return self._inside

    def _save_presents(self) -> None:
        """Keep what a repaint is about to paint over."""
        if self._inside:
            self.view.frame.copy(self._inside.bounds, self._inside, 0, 0)
            self._inside = None

    def _tell_client(self) -> None:
        window, view = self.window, self.view
        if window.active != self._told_active:
            self._told_active = window.active
            view.post(Focus(view.number, window.active))
        across, down = window.border.size
        width = _allowed(window.width - across)
        size = width, min(_allowed(window.height - down), self._most_pixels // width)
        if size != self._told_size:
            self._told_size = size
            view.post(Resize(view.number, *size))


def _allowed(side: int) -> int:
    return min(max(side, 1), MAX_SIDE)
