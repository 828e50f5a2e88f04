"""The player of an OS in QEMU, and the class by which Python programs get one."""

import os
import warnings
import weakref
from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from fakeos.errors import InputError
from wsbe.base.arguments import microseconds
from wsbe.boot.options import BootOptions, split_words
from wsbe.boot.startup import powered_on
from wsbe.boot.system import TRACES_PACE, BootedSystem
from wsbe.play.player import Player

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
        self._let_settle()
        self.system.work_off_backlog()
        self.system.judge_the_end()
        super().finish()

    def _let_settle(self) -> None:
        super()._let_settle()
        self.system.catch_up()


class BootedOS(BootPlayer):
    """Your own OS in QEMU, booted and ready for input. Use it in a `with`, or `close` it.

    Give it an image, or the `command` that runs the OS in QEMU, such as "make run". The other
    arguments are the options of `wsbe boot`, but `settle` and `ready_after` are both in seconds.
    If the OS crashes, the call that notices raises OSFailed.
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
    ) -> None:
        words = split_words(qemu_args) if isinstance(qemu_args, str) else map(str, qemu_args)
        options = BootOptions(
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
        )
        given = given_settle(settle, pace)
        with ExitStack() as cleanup:
            super().__init__(cleanup.enter_context(powered_on(options)).boot(given))
            self._heed_failure()
            # If the caller forgets to close it, QEMU must still end before Python's modules do.
            self._stop = weakref.finalize(self, cleanup.pop_all().close)

    def __exit__(self, error: object = None, *_: object) -> None:
        """The last action may have crashed the OS, and no later call would notice."""
        with closing(self):
            if not (error or self.system.failure):
                self.finish()
                for warning in self.system.warnings():
                    warnings.warn(warning, stacklevel=2)

    def screenshot(self) -> NDArray[np.uint8]:
        """The screen as a new (height, width, 3) RGB array, once the last input has settled."""
        self._let_settle()
        self.system.work_off_backlog()
        return super().screenshot()

    def close(self) -> None:
        """Stop QEMU, and free all that it holds."""
        self._stop()

    @property
    def serial(self) -> str:
        """All that the OS has written to the first serial port, once its last input has settled."""
        if not self.system.failure:
            self._let_settle()
        return self.system.machine.serial.decode(errors="replace")

    def snapshot(self) -> None:
        """Make the present the moment to which `start_over` goes back, and time 0."""
        self._let_settle()
        if self.devices.mouse.buttons or self.devices.keyboard.held:
            raise InputError("release all keys and buttons before a snapshot")
        self.system.mark_start()
        self._rewind()

    def _let_settle(self) -> None:
        was_running = not self.system.failure
        super()._let_settle()
        self.system.refuse_deaf()
        if was_running:  # Afterwards, a test may still want to see the screen.
            self._heed_failure()
