"""`find` and `wait_for`: a script looks at the screen, and sees through the cursor."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np

from fakeos.clock import MILLISECOND, SECOND
from fakeos.errors import InputError
from fakeos.geometry import Rect
from wsbe.base.arguments import Area, as_rect, microseconds
from wsbe.base.pictures import AnyPicture
from wsbe.play.matching import Colors, Pattern, colors_on
from wsbe.play.player import Player
from wsbe.play.waiting import run_until

DEFAULT_TIMEOUT = 10
"""In seconds of the machine's clock."""
SHORTEST_STEP, LONGEST_STEP = 10 * MILLISECOND + 7, 49 * MILLISECOND + 999
"""The time between two looks. Neither is in step with a loop that draws on a timer."""
MOST_UNKNOWN = 1 / 2
"""The share of a picture that may lie where nothing is known of the screen but the cursor."""


class SightedPlayer(Player, ABC):
    """A player for scripts. A subclass tells what its system's cursor hides."""

    def find(self, picture: AnyPicture, within: Area | None = None) -> Rect | None:
        """Where the screen shows a picture now, pixel for pixel, or None.

        The picture is a path, a Pillow image or an array. Of several places, the topmost is given.
        """
        return self._find(Pattern.of(picture), self._look(), within)

    def wait_for(
        self,
        picture: AnyPicture | None = None,
        *,
        serial: str | None = None,
        timeout: float = DEFAULT_TIMEOUT,
        within: Area | None = None,
        gone: bool = False,
    ) -> Rect | None:
        """Let time pass until a picture shows, and return its place; or until it is `gone`.

        Or wait for text on the `serial` port. After `timeout` seconds of the machine's clock, this
        raises TimeoutError.
        """
        if serial is not None and picture is None and within is None and not gone:
            self._wait_for_text(serial, timeout)
            return None
        if serial is not None or picture is None:
            raise InputError("wait_for takes either a picture, or serial= and a text")
        pattern, place, last_screen = Pattern.of(picture), None, np.zeros((0, 0), np.uint32)

        def is_as_wanted() -> bool:
            nonlocal place, last_screen
            if not np.array_equal(screen := self._look(), last_screen):
                place, last_screen = self._find(pattern, screen, within), screen
            return place is None if gone else place is not None

        name = os.fspath(picture) if isinstance(picture, str | os.PathLike) else "the picture"
        self._wait_until(is_as_wanted, timeout, f"{name} did not {'go' if gone else 'show'}")
        return place

    def run(self, duration: int) -> None:
        """Let so many microseconds pass."""
        self.run_until(self.now + duration)

    def _wait_until(self, condition: Callable[[], bool], timeout: float, complaint: str) -> None:
        longest = microseconds(timeout)

        def step(waited: int) -> int:
            """Most waits are short, so the first steps are too. The last ends at the timeout."""
            return min(SHORTEST_STEP + waited // 4, LONGEST_STEP, longest - waited)

        if not run_until(self, condition, longest - 1, step):
            raise TimeoutError(f"{complaint} in {longest / SECOND:g} s of the machine's time")

    def _find(self, pattern: Pattern, screen: Colors, within: Area | None) -> Rect | None:
        whole = Rect(0, 0, screen.shape[1], screen.shape[0])
        area = whole if within is None else whole.intersect(as_rect(within))
        if area.empty:
            raise InputError(f"within={within!r}: not on a screen of {whole.width}x{whole.height}")
        covers, covered = self._cursor_areas(screen), np.zeros(screen.shape, bool)
        for cover in covers:
            covered[cover.slices] = True

        # To see behind the cursor is slow, and is needed only if it lies on a possible place.
        first = next(pattern.places(screen, area, covered), None)
        if first is None or not covered[first.slices].any():
            return first
        bare, unknown = screen.copy(), np.zeros(screen.shape, bool)
        for cover in covers:
            if (behind := self._behind(cover)) is None:
                unknown[cover.slices] = True
            else:
                bare[cover.slices] = behind

        for place in pattern.places(bare, area, unknown):
            if unknown[place.slices][pattern.solid].mean() <= MOST_UNKNOWN:
                return place
        # A picture that was cut from a screenshot may have the cursor in it.
        as_shown = pattern.places(screen, area)
        return next((place for place in as_shown if not covered[place.slices].all()), None)

    def _look(self) -> Colors:
        """The screen, once the last input has been drawn."""
        return colors_on(self.system.screen())

    @abstractmethod
    def _cursor_areas(self, screen: Colors) -> list[Rect]:
        """The parts of this screen in which the cursor may be."""

    @abstractmethod
    def _behind(self, cursor_area: Rect) -> Colors | None:
        """Such a part as it would be without the cursor, or None if that cannot be told."""

    def _wait_for_text(self, text: str, timeout: float) -> None:
        raise InputError("only a booted OS has a serial port to wait for")
