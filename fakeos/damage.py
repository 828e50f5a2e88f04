"""Damage: the parts of a screen that have changed since someone last looked."""

from collections.abc import Iterable

from fakeos.geometry import Rect

MOST_AREAS = 256


class Damage:
    """Gathers areas for one reader. At first, or with too many, it is the whole screen."""

    def __init__(self) -> None:
        self._areas: list[Rect] | None = None

    def add(self, areas: Iterable[Rect]) -> None:
        if self._areas is not None:
            self._areas += areas
            if len(self._areas) > MOST_AREAS:
                self._areas = None

    def take(self, screen: Rect) -> list[Rect]:
        areas, self._areas = self._areas, []
        if areas is None or screen in areas:
            return [screen]
        return areas
