"""A folder and a process group that do not outlive us, even if we are killed."""

import os
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

# It leads the group, and waits for its standard input to close, as it does however we end.
JANITOR = """trap '' HUP TERM TTIN TTOU; mkdir -m 700 -- "$1" || exit; echo
read -r _; kill -TERM 0; rm -rf -- "$1" || rm -rf -- "$1"; kill -KILL 0"""


class Workspace:
    """Where compilers and guests run. Use it in a `with`."""

    def __init__(self) -> None:
        self.folder = Path(tempfile.gettempdir(), f"wsbe-guest-{os.urandom(8).hex()}")
        self._janitor = subprocess.Popen(
            ["/bin/sh", "-c", JANITOR, "wsbe-janitor", self.folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PATH": os.pathsep.join((os.defpath, *os.get_exec_path()))},
            process_group=0,
        )
        if not (self._janitor.stdout and self._janitor.stdout.readline()):
            raise OSError(f"cannot make the folder {self.folder}")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._janitor.communicate()

    def start(
        self, command: Sequence[str | Path], environment: Mapping[str, str] = {}, **options: Any
    ) -> subprocess.Popen[bytes]:
        """Start a program in the group, with its temporary files in the folder."""
        return subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            env={**os.environ, "TMPDIR": str(self.folder), **environment},
            process_group=self._janitor.pid,
            **options,
        )

    def run(self, command: Sequence[str | Path]) -> tuple[bool, bytes]:
        """Whether a program succeeded, and all that it printed."""
        process = self.start(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        output, _ = process.communicate()
        return process.returncode == 0, output
