"""Learns how an author runs QEMU, by running their command with a stand-in for QEMU on `PATH`.

The stand-in writes down its flags and its folder. It then waits until wsbe is done, as QEMU would
have, so that a script does not yet remove the images that it has made.
"""

import math
import os
import re
import shlex
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from fakeos.errors import InputError
from wsbe.base.terminal import warn
from wsbe.base.workspace import Workspace
from wsbe.boot.qemu.process import PROGRAMS, find_program

ANY_QEMU = re.compile(r"qemu-system-[\w.]+|qemu-kvm")
AS_ROOT = ("sudo", "doas", "pkexec")
QUESTIONS = {"-version", "--version", "-h", "-help", "--help", "help", "?"}
OUT_OF_REACH = "which is out of wsbe's reach; have it call qemu-system-x86_64 by that name alone"
STANDARD_ERROR = 2
LOOK_EVERY_S = 0.05
REMIND_AFTER_S = 20
GRACE_S = 2
"""How long a command gets to clean up after QEMU, or to start one in the background."""

# A question goes to the real QEMU alone, without the flags around it, so that it boots nothing.
# The stand-in waits by reading a pipe, which closes however wsbe ends.
SCRIPT = r"""#!/bin/sh
real={real} folder={folder} flag=
for word do
    case $word in -version | --version | -h | -help | --help) exec "$real" "$word" ;; esac
    case $flag:$word in
        *,,*) ;;
        -M:help | -machine:help | -cpu:help | -accel:help | -device:help | -display:help | \
        -vga:help | -audio:help | -audiodev:help | -netdev:help | -nic:help | -chardev:help | \
        -object:help | -d:help | -trace:help | -L:help | -M:\? | -machine:\? | -cpu:\? | \
        -device:\? | -M:*,help | -machine:*,help | -device:*,help | -nic:model=help)
            exec "$real" "$flag" "$word" ;;
    esac
    case $word in --*) flag=${{word#-}} ;; *) flag=$word ;; esac
done
if ! mkdir "$folder/taken" 2>/dev/null; then
    echo "wsbe: the command starts QEMU again; only the first one was booted" >&2
    exit 0
fi
exec 3<"$folder/done"
printf '%s\0' "$(pwd -P)" "${{0##*/}}" "$@" >"$folder/draft" && mv "$folder/draft" "$folder/call"
read -r _ <&3
exit 0
"""


class Call(NamedTuple):
    """How QEMU was called."""

    folder: Path
    program: str
    words: tuple[str, ...]


@contextmanager
def calling_qemu(command: str | Sequence[str]) -> Iterator[Call]:
    """Run a command until it calls QEMU, and let it finish after the block.

    A string goes to the shell. QEMU's own command needs no stand-in, and is not run.
    """
    if isinstance(command, str):
        name = command
        bare = re.sub(r"^\s*[^\s=]*/(?=qemu-system-(x86_64|i386)\s)", "", command)
        words = ["/bin/sh", "-c", bare]
    else:
        name, words = shlex.join(command), list(command)
    program = Path(words[0]).name.removesuffix(".exe")
    if program in PROGRAMS:
        yield Call(Path.cwd(), program, tuple(words[1:]))
        return
    if ANY_QEMU.fullmatch(program):
        raise InputError(f"{program}: wsbe boots only what {' and '.join(PROGRAMS)} do")
    if how := _how_it_escapes(words):
        raise InputError(f"{name}: the command starts QEMU {how}, {OUT_OF_REACH}")
    with ExitStack() as cleanup:
        yield _Command(name, words, cleanup).wait_for_the_call()


class _Command:
    """The user's command, running with the stand-in. `cleanup` ends it and all that it starts."""

    def __init__(self, name: str, words: list[str], cleanup: ExitStack) -> None:
        real = shlex.quote(str(find_program()))
        workspace = cleanup.enter_context(Workspace())
        self._name, self._folder = name, workspace.folder
        self._programs = self._folder / "bin"
        self._programs.mkdir()
        for program in (*PROGRAMS, *(f"{name}.exe" for name in PROGRAMS)):  # The latter for WSL.
            script = SCRIPT.format(real=real, folder=shlex.quote(str(self._folder)))
            (self._programs / program).write_bytes(os.fsencode(script))
            (self._programs / program).chmod(0o700)
        os.mkfifo(self._folder / "done")
        # A pipe can be opened for writing only while it is open for reading.
        cleanup.callback(os.close, os.open(self._folder / "done", os.O_RDONLY | os.O_NONBLOCK))
        self._done = cleanup.enter_context((self._folder / "done").open("wb"))
        path = os.pathsep.join([str(self._programs), *os.get_exec_path()])
        try:
            self._process = workspace.start(words, {"PATH": path}, stdout=STANDARD_ERROR)
        except OSError as error:
            raise InputError(f"{words[0]}: the command cannot be run: {error.strerror}") from None
        cleanup.callback(self._end)

    def wait_for_the_call(self) -> Call:
        call, deadline = self._folder / "call", None
        reminder = time.monotonic() + REMIND_AFTER_S
        while not call.exists():
            status = self._process.poll()
            # Once the command has ended, its children are no longer known as such.
            running = self._descendants() if status is None else self._all_started()
            for process in running:
                self._refuse_if_stuck(process)
            if status is not None:
                deadline = deadline or time.monotonic() + GRACE_S
                if not call.exists() and (not running or time.monotonic() > deadline):
                    raise InputError(f"{self._name}: {_why_no_call(status)}")
            if time.monotonic() > reminder:
                warn(f"{self._name}: still waiting for the command to call {PROGRAMS[0]}")
                reminder = math.inf
            time.sleep(LOOK_EVERY_S)
        folder, program, *words = map(os.fsdecode, call.read_bytes().split(b"\0")[:-1])
        return Call(Path(folder), program.removesuffix(".exe"), tuple(words))

    def _refuse_if_stuck(self, process: psutil.Process) -> None:
        with suppress(psutil.Error):
            if how := _how_it_escapes(process.cmdline()):
                raise InputError(f"{self._name}: the command starts QEMU {how}, {OUT_OF_REACH}")
            if process.status() == psutil.STATUS_STOPPED:
                cure = "if that is for sudo's password, run sudo -v first"
                raise InputError(f"{self._name}: the command waits for the terminal; {cure}")

    def _descendants(self) -> list[psutil.Process]:
        try:
            command = psutil.Process(self._process.pid)
            return [command, *command.children(recursive=True)]
        except psutil.Error:
            return []

    def _all_started(self) -> list[psutil.Process]:
        """Even a daemon that has left the command's process group still has its `PATH`."""
        return [
            process
            for process in psutil.process_iter(["environ"])
            if str(self._programs) in (process.info["environ"] or {}).get("PATH", "")
        ]

    def _end(self) -> None:
        self._done.close()
        if (self._folder / "call").exists():
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(GRACE_S)
        left = self._descendants() if self._process.poll() is None else []
        left += self._all_started()
        for process in left:
            with suppress(psutil.Error):
                process.terminate()  # A script may clean up now, and sudo passes this signal on.
                process.resume()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(GRACE_S)
        for process in left:
            with suppress(psutil.Error):
                process.kill()


def _how_it_escapes(words: list[str]) -> str | None:
    """Whether a running program is a real QEMU, or sudo with one. A stand-in runs as a shell."""
    names = [Path(word).name for word in words]
    if not names or QUESTIONS & {word.rpartition(",")[2].removeprefix("model=") for word in words}:
        return None
    if names[0] in AS_ROOT and any(map(ANY_QEMU.fullmatch, names)):
        return f"by {names[0]}"
    if names[0] in PROGRAMS:
        return "by its full path, or with a PATH of its own"
    return f"as {names[0]}" if ANY_QEMU.fullmatch(names[0]) else None


def _why_no_call(status: int) -> str:
    reach = "one that it starts by a full path or by sudo is out of wsbe's reach"
    if status:
        how = f"with status {status}" if status > 0 else f"by signal {-status}"
        return f"the command failed {how} before it called QEMU; {reach}"
    return f"the command ended without calling {' or '.join(PROGRAMS)}; {reach}"
