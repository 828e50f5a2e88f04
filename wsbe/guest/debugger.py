"""`--break-at`: holds a guest for a debugger."""

import os
import re
import signal
import time
from pathlib import Path

from wsbe.terminal import warn

LOOK_EVERY_S = 0.05


def hold(pid: int, packet: int) -> None:
    """Stop a guest that is waiting for input, until a debugger or SIGCONT takes it over."""
    os.kill(pid, signal.SIGSTOP)
    os.waitid(os.P_PID, pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
    warn(f"stopped before packet {packet}; in another terminal: gdb -p {pid}")
    warn(f"set breakpoints there and continue; or go on without it: kill -CONT {pid}")
    while _is_stopped(pid):
        time.sleep(LOOK_EVERY_S)


def release(pid: int) -> None:
    """A debugger that detaches leaves the guest as it found it: stopped."""
    if _is_stopped(pid):
        os.kill(pid, signal.SIGCONT)


def _is_stopped(pid: int) -> bool:
    """By a signal, with no debugger attached."""
    status = Path(f"/proc/{pid}/status").read_bytes()
    return bool(re.search(rb"^State:\s+T.*^TracerPid:\s+0$", status, re.MULTILINE | re.DOTALL))
