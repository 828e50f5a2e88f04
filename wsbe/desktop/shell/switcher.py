"""Alt+Tab."""

from wsbe.desktop.desktop import Desktop
from wsbe.desktop.window import Window


class Switcher:
    """Each step shows the next window in the order of use. Only the last one stays raised."""

    def __init__(self, desktop: Desktop) -> None:
        self._desktop = desktop
        self.end_round()

    def end_round(self) -> None:
        self._round: list[Window] = []
        """From top to bottom, as they lay when the round began."""
        self._was_minimized: Window | None = None

    def step(self, direction: int) -> None:
        desktop, active = self._desktop, self._desktop.active_window
        self._round = [w for w in self._round or desktop.windows[::-1] if not w.closed]
        if not self._round:
            return
        place = self._round.index(active) if active in self._round else None
        window = self._round[0 if place is None else (place + direction) % len(self._round)]
        # The window that the last step showed goes back under those that were above it.
        for above in reversed(self._round[: place or 0]):
            desktop.stack.restack(above, to_top=True)
        passed, self._was_minimized = self._was_minimized, None if window.visible else window
        window.raise_()
        if passed and passed is not window:
            passed.minimize()
