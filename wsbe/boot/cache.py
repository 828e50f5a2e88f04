"""Keeps a ready machine in a file, so that an unchanged image need not be booted again.

An entry is named by a hash of all that a boot depends on: the content of every file that is read,
the machine's flags, the options of the boot, QEMU with its firmware, and wsbe's own code.
"""

import hashlib
import os
import pickle
import sys
import time
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from wsbe.base.output_files import replacing
from wsbe.base.user_cache import cache_folder
from wsbe.boot.description import Description
from wsbe.boot.options import BootOptions
from wsbe.boot.qemu.memory import filled_ranges
from wsbe.boot.qemu.oddities import FIRMWARE as OWN_FIRMWARE
from wsbe.boot.qemu.process import find_program

MOST_BYTES = 1_000_000_000
READ_BYTES = 1 << 20
FIRMWARE = ("bios-256k.bin", "vgabios-stdvga.bin")
PACKAGE = Path(__file__).parent.parent
CODE = ("boot", "play", "traces", "kernel", "../fakeos")
"""The packages whose code a boot runs."""


def entry_for(description: Description, options: BootOptions) -> Path | None:
    """The file for this boot, or None if it must not be cached."""
    inputs = [*description.reads, *filter(None, [options.before])]
    # The text that a boot writes to the user's files would be missing.
    if options.no_cache or description.writes or not all(map(Path.is_file, inputs)):
        return None
    program = find_program().resolve()
    shared = program.parent.parent / "share"
    firmware = [shared / folder / name for folder in ("qemu", "seabios") for name in FIRMWARE]
    code = sorted(path for name in CODE for path in (PACKAGE / name).rglob("*.py"))
    code += sorted(OWN_FIRMWARE.iterdir())
    digest = hashlib.sha256(sys.platform.encode())  # It tells where a snapshot keeps the RAM.
    for path in (*inputs, program, *filter(Path.is_file, firmware), *code):
        _add_content(digest, path)
    readiness = options.before is None, options.ready_after, options.ready_on
    machine = (
        description.placeless_arguments,
        sorted(description.oddities),
        description.command_line,
    )
    digest.update(repr((machine, description.has_odd_firmware, readiness)).encode())
    with suppress(OSError, RuntimeError):  # With no home, or one that is read-only, each run boots.
        folder = cache_folder() / "ready"
        folder.mkdir(0o700, parents=True, exist_ok=True)
        # An entry is unpickled, so nobody else may be able to write one.
        if folder.stat().st_uid == os.getuid() and not folder.stat().st_mode & 0o077:
            return folder / digest.hexdigest()
    return None


def load(entry: Path) -> Any:
    """What was stored, or None if that is missing or damaged."""
    with suppress(OSError):
        data = memoryview(entry.read_bytes())
        if len(data) > 4 and zlib.crc32(data[4:]).to_bytes(4) == data[:4]:
            _note_use(entry)
            return pickle.loads(data[4:])
    return None


def store(entry: Path, value: object) -> None:
    """Make room by deleting the entries that were used longest ago."""
    data = pickle.dumps(value)
    with suppress(OSError):
        if (room := MOST_BYTES - len(data) - 4) < 0:
            return
        for old in sorted(entry.parent.iterdir(), key=lambda path: -path.stat().st_mtime_ns):
            if (room := room - old.stat().st_size) < 0:
                old.unlink()
        with replacing(entry) as file:
            file.writelines([zlib.crc32(data).to_bytes(4), data])
        _note_use(entry)


def _note_use(entry: Path) -> None:
    os.utime(entry, ns=(time.time_ns(), time.time_ns()))  # A file system's own clock is coarse.


def _add_content(digest: "hashlib._Hash", path: Path) -> None:
    """A large disk is mostly holes, which are not read."""
    with path.open("rb") as file:
        for start, end in filled_ranges(file.fileno()):
            digest.update(b"from %d to %d:" % (start, end))
            for at in range(start, end, READ_BYTES):
                digest.update(os.pread(file.fileno(), min(READ_BYTES, end - at), at))
        digest.update(b"size %d;" % os.fstat(file.fileno()).st_size)
