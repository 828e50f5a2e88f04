"""The mouse of a `BootedOS`. It goes to a place by playing a route that has arrived in a trial."""

from collections.abc import Callable

from fakeos.clock import PACKET_INTERVAL
from fakeos.errors import InputError
from fakeos.geometry import Rect
from fakeos.mouse import Mouse
from wsbe.boot.screen.vectors import Vector
from wsbe.boot.sight.steering import Navigator
from wsbe.boot.system import BootedSystem
from wsbe.play.script import Point, ScriptedMouse

MOST_ROUTES = 3
"""A route may end elsewhere than its trial did, if the OS was so busy that the timing differed."""
TIE_BREAK = Vector(0.01, 0.01)
"""Of two steps that are equally near, the one above or to the left has the target in its cell."""
NO_CURSOR = "no cursor follows the mouse, so only move_by can work it; `wsbe check` may tell why"


class SteeredMouse(ScriptedMouse):
    """`run` lets the last input settle and then so many microseconds pass, or raises OSFailed."""

    def __init__(
        self,
        device: Mouse,
        let_time_pass: Callable[[], None],
        system: BootedSystem,
        locate: Callable[[object], Point],
        run: Callable[[int], None],
        navigator: Navigator,
        hot_spot: Vector,
    ) -> None:
        super().__init__(device, let_time_pass, system, locate)
        self._run, self._navigator, self._hot_spot = run, navigator, hot_spot
        self._booted = system

    def position(self) -> tuple[int, int]:
        """Where the cursor's hot spot is."""
        return self._pixel(self._corner())

    def _go_to(self, target: Rect, steps: int) -> None:
        """It aims at the middle. Any pixel of the target will do, or one next to that middle."""
        corner, goal = self._corner(), Vector(*target.center) - self._hot_spot - TIE_BREAK
        screen = self._system.screen().mode.bounds
        if screen.nearest(*target.center) != target.center:
            raise InputError(f"{target.center}: not on a screen of {screen.width}x{screen.height}")

        def arrives(corner: Vector) -> bool:
            pixel = self._pixel(corner)
            return (corner - goal).reach < 1.5 or target.nearest(*pixel) == pixel

        for _ in range(MOST_ROUTES):
            route = self._navigator.route(corner, goal, self._device.buttons, steps)
            if route.end and not arrives(route.end):
                corner = route.end
                break
            # A route that has crashed the OS in its trial is played too, for the user to see that.
            for x, y in route.packets:
                self._device.report(int(x), int(y))
                self._run(max(self._booted.drawing_time, PACKET_INTERVAL) - self._booted.settle)
            if not route.packets or arrives(corner := self._corner()):
                return
        nearest = self._pixel(corner)
        raise InputError(f"{target.center}: the cursor cannot go there, only as near as {nearest}")

    def _corner(self) -> Vector:
        self._run(0)
        if not (corner := self._navigator.corner()):
            raise InputError(NO_CURSOR)
        return corner

    def _pixel(self, corner: Vector) -> tuple[int, int]:
        return round(corner.x + self._hot_spot.x), round(corner.y + self._hot_spot.y)
