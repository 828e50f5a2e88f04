"""The player of an OS in QEMU, and the class by which Python programs get one."""

import os
import warnings
import weakref
from collections import Counter
from collections.abc import Iterator, Sequence, Sized
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fakeos.errors import InputError
from fakeos.geometry import Rect
from wsbe.base.arguments import microseconds, whole
from wsbe.base.output_files import Kind, writing
from wsbe.boot import health
from wsbe.boot.options import BootOptions, split_words
from wsbe.boot.qemu.machine import Snapshot
from wsbe.boot.screen.trials import joined
from wsbe.boot.screen.vectors import Vector
from wsbe.boot.sight.cover import Cover
from wsbe.boot.sight.pilot import Pilot
from wsbe.boot.startup import powered_on
from wsbe.boot.system import TRACES_PACE, BootedSystem
from wsbe.play.matching import Colors
from wsbe.play.player import Player
from wsbe.play.sight import SightedPlayer
from wsbe.traces.formats.chunk import Chunk, Header
from wsbe.traces.formats.recording import Writer

AnyPath = str | os.PathLike[str]


def given_settle(seconds: float | None, pace: str) -> int | None:
    """The settle time that the options ask for, or None if it is to be measured."""
    if pace not in ("settled", "trace"):
        raise InputError(f"pace {pace!r}: must be settled or trace")
    if pace == "trace" and seconds is not None:
        raise InputError("at the trace's own pace, there is no settle time to give")
    if pace == "trace":
        return TRACES_PACE
    return None if seconds is None else max(microseconds(seconds), 1)


class BootPlayer(Player):
    system: BootedSystem

    def finish(self) -> None:
        self._let_draw()
        self.system.judge_the_end()
        super().finish()

    def _let_settle(self) -> None:
        super()._let_settle()
        self.system.catch_up()

    def _let_draw(self) -> None:
        self._let_settle()
        self.system.work_off_backlog()


class _Start(NamedTuple):
    """The moment to which a `BootedOS` starts over."""

    snapshot: Snapshot
    trace: tuple[Chunk, ...]
    """The input that has led there from when the OS was ready."""
    texts_awaited: Counter[str]


class BootedOS(BootPlayer, SightedPlayer):
    """Your own OS in QEMU, booted and ready for input. Use it in a `with`, or `close` it.

    Give it an image, or the `command` that runs the OS in QEMU, such as "make run". The other
    arguments are the options of `wsbe boot`, but `settle` and `ready_after` are both in seconds.
    If the OS crashes, the call that notices raises OSFailed.

    The mouse takes the top left of the cursor's box to a place, or else the pixel `hot_spot`,
    which counts from there.
    """

    def __init__(
        self,
        image: AnyPath | None = None,
        *,
        command: str | Sequence[AnyPath] = (),
        append: str = "",
        qemu_args: str | Sequence[AnyPath] = (),
        uefi: bool = False,
        before: AnyPath | None = None,
        ready_after: float | None = None,
        ready_on: str | None = None,
        settle: float | None = None,
        symbols: AnyPath | None = None,
        pace: str = "settled",
        no_cache: bool = False,
        hardware: str | Sequence[str] = (),
        hot_spot: tuple[int, int] = (0, 0),
    ) -> None:
        words = split_words(qemu_args) if isinstance(qemu_args, str) else map(str, qemu_args)
        self.options = BootOptions(
            None if image is None else Path(image),
            command if isinstance(command, str) else tuple(map(str, command)),
            append=append,
            qemu_args=tuple(words),
            uefi=uefi,
            before=Path(before) if before else None,
            ready_after=ready_after,
            ready_on=ready_on,
            symbols=Path(symbols) if symbols else None,
            no_cache=no_cache,
            hardware=tuple(hardware.split(",") if isinstance(hardware, str) else hardware),
        )
        given = given_settle(settle, pace)
        if not isinstance(hot_spot, Sized) or len(hot_spot) != 2:
            raise InputError(f"hot spot {hot_spot!r}: must be (x, y)")
        spot = Vector(*map(whole, hot_spot))
        with ExitStack() as cleanup:
            system = cleanup.enter_context(powered_on(self.options)).boot(given)
            if system.failure:
                raise system.failure
            self._start = _Start(system.start, (), Counter())
            self._pilot, self._cover = Pilot(system, spot, self.run), Cover(system)
            super().__init__(system)
            # If the caller forgets to close it, QEMU must still end before Python's modules do.
            self._stop = weakref.finalize(self, cleanup.pop_all().close)

    def __exit__(self, error: object = None, *_: object) -> None:
        with closing(self):
            if not error:
                self.judge()

    @property
    def serial(self) -> str:
        """All that the OS has written to the first serial port, once its last input has settled."""
        if not self.system.failure:
            self._let_settle()
        return self.system.machine.serial.decode(errors="replace")

    @property
    def pointer(self) -> tuple[int, int]:
        """Where the cursor's hot spot is, as far as can be seen."""
        return self._pilot.position()

    def screenshot(self) -> NDArray[np.uint8]:
        """The screen as a new (height, width, 3) RGB array, once the last input has settled."""
        self._let_draw()
        return super().screenshot()

    def run(self, duration: int) -> None:
        """Let so many microseconds pass once the last input has settled, unless the OS is dead."""
        self._let_settle()
        self.system.unless_failed(health.refuse_halted)
        super().run(duration)
        self.system.catch_up()
        self._heed_failure()

    def snapshot(self) -> None:
        """Make the present the moment to which `start_over` goes back, and time 0."""
        self._let_settle()
        if self.devices.mouse.buttons or self.devices.keyboard.held:
            raise InputError("release all keys and buttons before a snapshot")
        trace = joined(self._start.trace, self.system.trace())
        self.system.mark_start()
        self._start = _Start(self.system.start, trace, Counter(self._texts_awaited))
        self._rewind()

    @contextmanager
    def keeping_start(self) -> Iterator[None]:
        """A `snapshot` within the block is forgotten after it."""
        start = self._start
        try:
            yield
        finally:
            if self._start is not start:
                self._start = start
                self.system.mark_start(start.snapshot)
                self.start_over()

    def judge(self) -> None:
        """The last action may have crashed the OS, and no later call would notice. This does."""
        if not self.system.failure:
            self.finish()
            for warning in self.system.warnings():
                warnings.warn(warning, stacklevel=3)

    def save_trace(self, path: AnyPath) -> None:
        """Write all input since the OS was ready to a new file, for `wsbe boot --replay`."""
        settle = TRACES_PACE if self.system.keeps_pace else self.system.settle
        with writing(Path(path), Kind.TRACE) as file:
            writer = Writer(file, Header(settle=settle, qemu=self.system.machine.qemu.version))
            for chunk in joined(self._start.trace, self.system.trace()):
                writer.write(chunk)

    def close(self) -> None:
        """Stop QEMU, and free all that it holds."""
        self._stop()

    def _rewind(self) -> None:
        super()._rewind()
        self._pilot.navigator.start_over()
        self._cover.start_over()
        self._texts_awaited = Counter(self._start.texts_awaited)

    def _plug_in(self) -> None:
        super()._plug_in()
        self.mouse.steer = partial(self._pilot.go_to, self.devices.mouse)

    def _let_settle(self) -> None:
        was_running = not self.system.failure
        super()._let_settle()
        self.system.unless_failed(health.refuse_deaf)
        if was_running:  # Afterwards, a test may still want to see the screen.
            self._heed_failure()

    def _look(self) -> Colors:
        self._let_draw()
        return super()._look()

    def _cursor_areas(self, screen: Colors) -> list[Rect]:
        return self._cover.areas(screen)

    def _behind(self, cursor_area: Rect) -> Colors | None:
        return self._cover.behind(cursor_area)

    def _wait_for_text(self, text: str, timeout: float) -> None:
        """A test that waits for the same text again means one more of it."""
        if not (isinstance(text, str) and text):
            raise InputError(f"serial={text!r}: a text is needed here")
        earlier = self._texts_awaited[text]
        complaint = f"the serial port did not show {text!r}{' again' if earlier else ''}"
        self._wait_until(lambda: self.serial.count(text) > earlier, timeout, complaint)
        self._texts_awaited[text] += 1
