"""Takes the real mouse to a target, by playing a route that has arrived in a trial."""

from collections.abc import Callable

from fakeos.clock import PACKET_INTERVAL
from fakeos.errors import InputError
from fakeos.geometry import Rect
from fakeos.mouse import Mouse
from wsbe.boot.screen.vectors import Vector
from wsbe.boot.sight.navigator import NEXT_TO, Navigator
from wsbe.boot.system import BootedSystem

MOST_ROUTES = 3
"""A route may end elsewhere than its trial did, if the OS was so busy that the timing differed."""
TIE_BREAK = Vector(0.01, 0.01)
"""Of two steps that are equally near, the one above or to the left has the target in its cell."""
NO_CURSOR = "no cursor follows the mouse, so only move_by can work it; `wsbe check` may tell why"


class Pilot:
    """`run` lets the last input settle and then so many microseconds pass, or raises OSFailed."""

    def __init__(self, system: BootedSystem, hot_spot: Vector, run: Callable[[int], None]) -> None:
        self._system, self._hot_spot, self._run = system, hot_spot, run
        self.navigator = Navigator(system)

    def position(self) -> tuple[int, int]:
        """Where the cursor's hot spot is."""
        return self._pixel(self._corner())

    def go_to(self, mouse: Mouse, target: Rect, steps: int) -> None:
        """Aim at the target's middle. Any of its pixels will do, or one next to that middle."""
        system, middle = self._system, target.center
        self._run(0)
        screen = system.screen().mode.bounds
        if screen.nearest(*middle) != middle:
            raise InputError(f"{middle}: not on a screen of {screen.width}x{screen.height}")
        corner, goal = self._corner(), Vector(*middle) - self._hot_spot - TIE_BREAK

        def will_do(corner: Vector) -> bool:
            pixel = self._pixel(corner)
            return (corner - goal).length < NEXT_TO or target.nearest(*pixel) == pixel

        for _ in range(MOST_ROUTES):
            route = self.navigator.route(corner, goal, mouse.buttons, steps)
            if route.end and not will_do(route.end):
                corner = route.end
                break
            # A route that has crashed the OS in its trial is played too, for the user to see that.
            for x, y in route.packets:
                mouse.report(int(x), int(y))
                self._run(max(system.drawing_time, PACKET_INTERVAL) - system.settle)
            if not route.packets or will_do(corner := self._corner()):
                return
        nearest = self._pixel(corner)
        raise InputError(f"{middle}: the cursor cannot go there, only as near as {nearest}")

    def _corner(self) -> Vector:
        self._run(0)
        if not (corner := self.navigator.corner()):
            raise InputError(NO_CURSOR)
        return corner

    def _pixel(self, corner: Vector) -> tuple[int, int]:
        return round(corner.x + self._hot_spot.x), round(corner.y + self._hot_spot.y)
