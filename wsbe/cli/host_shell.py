"""The user's own shell, in the terminal of the scene `terminal`. Only `wsbe run` starts one."""

import os
import selectors
import signal
import subprocess
import sys
import termios
import time
from contextlib import suppress
from functools import partial

from fakeos.errors import InputError
from wsbe.desktop.simulator import Simulator
from wsbe.ui.widgets.terminal import Terminal

READ_SIZE = 1 << 16
SECONDS_A_FRAME = 0.01
"""A flood of output is read for so long, and then the window has its turn."""


def _start_session(tty: int) -> None:
    """A signal that wsbe was told to ignore, as after a script's `&`, must still reach the jobs."""
    os.login_tty(tty)
    for number in (signal.SIGINT, signal.SIGQUIT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


class HostShell:
    """Joins a shell to the terminal through a pseudo-terminal. The run ends when either does."""

    def __init__(self, sim: Simulator) -> None:
        terminal = sim.desktop.windows[-1].find("terminal")
        assert isinstance(terminal, Terminal)
        self._terminal, self._unsent = terminal, bytearray()
        self._pty, far_end = os.openpty()
        self._tell_size(terminal.columns, terminal.rows)
        program = os.environ.get("SHELL") or "/bin/sh"
        # A size in the environment would overrule the terminal's own.
        inherited = {k: v for k, v in os.environ.items() if k not in ("COLUMNS", "LINES")}
        try:
            self._process = subprocess.Popen(
                [program],
                env=inherited | {"TERM": "xterm-256color"},
                preexec_fn=partial(_start_session, far_end),
            )
        except OSError as error:
            os.close(self._pty)
            raise InputError(f"SHELL={program}: {error.strerror}") from None
        finally:
            os.close(far_end)
        os.set_blocking(self._pty, False)
        self._selector = selectors.DefaultSelector()
        self._selector.register(self._pty, selectors.EVENT_READ)
        terminal.on_input, terminal.on_resize = self._send, self._tell_size
        sim.pumps.append(self._pump)

    def fileno(self) -> int:
        """A file descriptor that is readable while a pump has work to do."""
        return self._selector.fileno()

    def close(self) -> None:
        """Hang up, as a terminal's window does when it closes."""
        self._selector.close()
        os.close(self._pty)
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(1)

    def _tell_size(self, columns: int, rows: int) -> None:
        termios.tcsetwinsize(self._pty, (rows, columns))

    def _send(self, data: bytes) -> None:
        """What the shell has no room for waits, and wakes the window when it has."""
        self._unsent += data
        with suppress(OSError):  # The next read finds out if the shell has left.
            del self._unsent[: os.write(self._pty, self._unsent)]
        writing = selectors.EVENT_WRITE if self._unsent else 0
        self._selector.modify(self._pty, selectors.EVENT_READ | writing)

    def _pump(self) -> None:
        if self._unsent:
            self._send(b"")
        deadline = time.monotonic() + SECONDS_A_FRAME
        try:
            while output := os.read(self._pty, READ_SIZE):
                self._terminal.write(output)
                if time.monotonic() > deadline:
                    break
        except BlockingIOError:
            pass
        except OSError:  # Linux says in this way that the shell has left.
            sys.exit()
        if self._process.poll() is not None or not self._terminal.dispatcher:
            sys.exit()
