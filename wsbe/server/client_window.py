"""A client's window on the Desktop.

Shared memory is read only during a present, so no repaint can show what the client is drawing.
A present is copied straight into the window's picture. The view's own copy, which repaints come
from, is brought up to date only when a repaint is asked for.
"""

from fakeos.errors import InputError
from fakeos.geometry import Rect
from wsbe.base.arguments import Area
from wsbe.desktop import outline
from wsbe.desktop.stack import WindowStack
from wsbe.desktop.window import Window
from wsbe.kernel.surface import Format, Surface
from wsbe.protocol import BYTES_PER_PIXEL, MAX_SIDE, Close, Create, Focus, Present, Resize
from wsbe.protocol.shared_buffer import Buffer
from wsbe.server.view import View
from wsbe.shell.decorated import FRAME_SIZE, DecoratedWindow
from wsbe.ui import theme


class ClientWindow(Window):
    """Without decoration the whole of it is the client's, so the mouse does not drag it."""

    frame_size = (0, 0)

    def __init__(
        self, stack: WindowStack, request: Create, view: View, buffer: Buffer, most_pixels: int
    ) -> None:
        self._view, self._most_pixels = view, most_pixels
        self._told_size, self._told_active = (request.width, request.height), False
        self._inside: Surface | None = None
        """The view's part of the picture, while a present may go straight there."""
        self._view_outdated = False
        self.attach(buffer)
        across, down = self.frame_size
        rect = Rect(request.x, request.y, request.width + across, request.height + down)
        title = "".join(c if c.isprintable() else " " for c in request.title)
        super().__init__(stack, rect, title, shadow=self.decorated)
        self.on_close_request = lambda: view.post(Close(view.number))
        try:
            self.add(view).focus()
        except InputError:
            self.close()
            raise

    def memory(self, attaching: int = 0) -> int:
        """The bytes that count against its client: by its buffer, its size or its last frame."""
        width, height = self._told_size
        pixels = attaching or self._buffer.pixels.size
        return BYTES_PER_PIXEL * max(pixels, width * height, self._view.stencil.size)

    def new_pixels(self) -> int:
        """Those that the next present must find room for."""
        return 0 if self._view.frame.bounds == self._source.bounds else self._buffer.pixels.size

    def attach(self, buffer: Buffer) -> None:
        """Take the next presents from this memory."""
        self._buffer, self._source = buffer, Surface.wrap(buffer.pixels, Format.ARGB)

    def present(self, request: Present) -> int:
        """Show an area of the shared memory, and return the number of pixels copied."""
        view, source = self._view, self._source
        area = Rect(request.x, request.y, request.width, request.height)
        if area != source.bounds and (area := area.intersect(source.bounds)).empty:
            return 0
        if self.new_pixels():
            self.invalidate()
            view.set_size(*source.bounds[2:])
        if request.stencil:
            view.stencil[area.slices] = self._buffer.stencil[area.slices]
        if self._inside:
            self._inside.copy(area, source, 0, 0)
            self._stack.screen.touch(self._layer, area.moved(*self._corner))
            self._view_outdated = True
        else:
            view.frame.copy(area, source, 0, 0)
            view.invalidate(area)
        return area.width * area.height

    def destroy(self) -> None:
        """Close it and free its memory now, without waiting for the garbage collector."""
        self._view.post = lambda _: None
        self._inside, self._view_outdated = None, False
        self.close()
        self._view.forget()
        self._backing = None
        del self._buffer, self._source

    def invalidate(self, area: Area | None = None) -> None:
        """Save the presents that the repaint would paint over."""
        if self._inside and self._view_outdated:
            self._view.frame.copy(self._inside.bounds, self._inside, 0, 0)
        self._inside, self._view_outdated = None, False
        super().invalidate(area)

    def flush(self) -> None:
        """Repaint, and let presents go straight to the picture if it shows just their pixels."""
        super().flush()
        view, backing = self._view, self._backing
        alone = self._content.children == [view] and not view.children
        if backing and alone and self.opacity == 1 and view.frame.bounds == view.rect:
            area = self._content.rect.moved(*backing.frame[:2])
            self._corner = area.x, area.y
            self._inside = Surface.wrap(backing.picture.array[area.slices], Format.ARGB)

    def activation_changed(self) -> None:
        """Tell the client."""
        super().activation_changed()
        if self.active != self._told_active:
            self._told_active = self.active
            self._view.post(Focus(self._view.number, self.active))

    def _back(self) -> None:
        if not self._content.parent:  # Once destroyed, it needs no pixels again.
            super()._back()

    def _restyle(self) -> None:
        super()._restyle()
        self.invalidate()
        across, down = self.frame_size
        width = _allowed(self.width - across)
        size = width, min(_allowed(self.height - down), self._most_pixels // width)
        if size != self._told_size:
            self._told_size = size
            self._view.post(Resize(self._view.number, *size))


class DecoratedClientWindow(ClientWindow, DecoratedWindow):
    """The frame is the Desktop's, so it works even when the client does not."""

    frame_size = FRAME_SIZE

    def _outline(self) -> outline.Outline:
        """The kernel ignores alpha in the opaque part, so that must cover the client's pixels."""
        usual = super()._outline()
        opaque = Rect(usual.margin, usual.margin, self.width, self.height).inset(theme.FRAME)
        return usual._replace(opaque=opaque)


def _allowed(side: int) -> int:
    return min(max(side, 1), MAX_SIDE)
