"""The player of an OS in QEMU, and the class by which Python programs get one."""

import os
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from fakeos.errors import InputError
from wsbe.base.arguments import microseconds
from wsbe.boot.options import BootOptions, split_words
from wsbe.boot.startup import boot, powered_on
from wsbe.boot.system import BootedSystem
from wsbe.play.player import Player

AnyPath = str | os.PathLike[str]


class BootPlayer(Player):
    system: BootedSystem

    def finish(self) -> None:
        self._let_settle()
        self.system.refuse_deaf()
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
        )
        given = None if settle is None else max(microseconds(settle), 1)
        with ExitStack() as cleanup:
            super().__init__(boot(cleanup.enter_context(powered_on(options)), options, given))
            self._heed_failure()
            self._cleanup = cleanup.pop_all()

    def close(self) -> None:
        """Stop QEMU, and free all that it holds."""
        self._cleanup.close()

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
