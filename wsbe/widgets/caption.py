"""The text that a widget shows."""

from wsbe.ui.element import Element


class Caption:
    """What it says. Setting this redraws it, and has its row or column make room."""

    def __get__(self, widget: Element, owner: type) -> str:
        return str(getattr(widget, "_caption", ""))

    def __set__(self, widget: Element, text: object) -> None:
        if str(text) != self.__get__(widget, type(widget)):
            vars(widget)["_caption"] = str(text)
            widget.invalidate()
            widget.size_changed()
