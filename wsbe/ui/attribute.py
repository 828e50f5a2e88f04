"""Attributes that show: setting one has its owner drawn again."""

from collections.abc import Callable
from types import UnionType
from typing import TYPE_CHECKING, Any, Generic, TypeVar, cast

from fakeos.errors import InputError
from wsbe.ui.color import OPAQUE, premultiplied
from wsbe.ui.listener import Listener

Value = TypeVar("Value")


class Redrawn(Generic[Value]):
    """An attribute whose every value first goes through `accept`, which may refuse it."""

    def __init__(self, accept: Callable[[Any], Value]) -> None:
        self._accept = accept

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __set__(self, owner: Listener, value: object) -> None:
        try:
            owner.__dict__[self._name] = self._accept(value)
        except InputError as error:
            raise InputError(f"{owner!r}, {self._name}: {error}") from None
        owner.invalidate()

    if TYPE_CHECKING:  # Without a __get__, Python reads the owner's dictionary, at full speed.

        def __get__(self, owner: Listener | None, kind: type) -> Value: ...


class Caption(Redrawn[str]):
    """A widget's text. Setting it also has the widget's row or column make room."""

    def __init__(self) -> None:
        super().__init__(str)

    def __set__(self, owner: Listener, value: object) -> None:
        if str(value) != owner.__dict__.get(self._name):
            super().__set__(owner, value)
            if owner.parent:
                owner.parent.child_resized(owner)


class ThemeColor(Redrawn[int]):
    """A colour that is one of the theme's until it is set, and again once it is set to None."""

    def __init__(self, default: str) -> None:
        super().__init__(lambda color: color and rgb(color))
        self._default = default

    def __get__(self, owner: Listener | None, kind: type) -> int:
        color: int | None = 0 if owner is None else vars(owner).get(self._name)
        return getattr(cast(Listener, owner).theme, self._default) if color is None else color


def rgb(color: int) -> int:
    return premultiplied(color) ^ OPAQUE


def fraction(part: float) -> float:
    if not 0 <= part <= 1:
        raise InputError(f"must be from 0 to 1, not {part!r}")
    return float(part)


def instance_of(kind: type | UnionType, called: str) -> Callable[[Any], Any]:
    def accept(value: object) -> object:
        if not isinstance(value, kind):
            raise InputError(f"must be {called}, not {value!r}")
        return value

    return accept
