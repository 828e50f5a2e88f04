"""Fills the files that the user's flags name, as in `-serial file:os.log` or `-D qemu.log`.

QEMU writes to files of wsbe's own, and also does so in trials. Only what it writes on the real
run is passed on.
"""

import os
import shutil
from contextlib import ExitStack
from pathlib import Path
from typing import BinaryIO

from wsbe.base.output_files import appearing
from wsbe.boot.description import Description
from wsbe.boot.qemu.flags import escaped


class Transcripts:
    def __init__(self, description: Description, serial: Path, log: Path) -> None:
        """`serial` and `log` are where wsbe keeps its own serial log and QEMU's."""
        self._sources = {
            path: serial.with_name(f"copy{n}") for n, path in enumerate(description.writes)
        }
        if description.log_file:
            self._sources[description.log_file] = log
        self._appended = {port.file for _, port in description.ports if port.appends}
        self._copies: list[tuple[BinaryIO, BinaryIO]] = []
        self._is_real = True
        self.arguments: list[str] = []
        """QEMU's options for the character devices that the description names."""
        for name, port in description.ports:
            device = (
                f"file,id={name},append=on,path={escaped(serial if port.is_logged else os.devnull)}"
            )
            if port.file:
                device += f",logappend=on,logfile={escaped(self._sources[port.file])}"
            self.arguments += ["-chardev", device]

    def open(self, cleanup: ExitStack) -> None:
        """Start the user's files afresh, once QEMU has accepted its flags."""
        for path, source in self._sources.items():
            copy = cleanup.enter_context(
                path.open("ab") if path in self._appended else appearing(path)
            )
            self._copies.append((cleanup.enter_context(source.open("rb")), copy))
        cleanup.callback(self.go_on, is_real=False)

    def go_on(self, is_real: bool) -> None:
        """Deal with all that has been written so far, and note whether what follows is a trial."""
        for source, copy in self._copies:
            if self._is_real:
                shutil.copyfileobj(source, copy)
                copy.flush()
            else:
                source.seek(0, os.SEEK_END)
        self._is_real = is_real
