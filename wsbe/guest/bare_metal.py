"""Recognises code that was written for a bare machine, which cannot run in a host's process."""

import os
import platform
import re
import subprocess
import sys
from pathlib import Path

from fakeos.errors import InputError
from wsbe.guest.toolchain import USE_BOOT

NASM = (".asm", ".nasm")
ELF_MAGIC, ELF_MACHINE = b"\x7fELF", slice(18, 20)

_ASSEMBLY = re.compile(
    rb"Assembler messages|instruction mnemonic|<inline asm>|sys/io\.h"
    rb"|(constraint|register name)[^\n]* in \S*asm|(constraint|register name)[^\n]* .?asm"
)
_PORT_CALL = re.compile(rb"undefined (?:reference to|symbol:) \W?((?:in|out)(?:port)?[bwl])\b")


def compile_advice(source: Path, output: bytes) -> str:
    """What to add to the news that a file did not compile."""
    if source.suffix.lower() != ".s" and not _ASSEMBLY.search(output):
        return ""
    host = f"a process on this {platform.machine()} host"
    return f": its assembly is not for {host}, or not in GNU's syntax; {USE_BOOT}"


def link_advice(output: bytes) -> str:
    if not (call := _PORT_CALL.search(output)):
        return ""
    return f": it calls {os.fsdecode(call[1])}, and a guest has no I/O ports; {USE_BOOT}"


def refuse_if_foreign(program: Path, compiler: str) -> None:
    """A host may run more than its own kind, as x86-64 does i386, so the test is to try."""
    with program.open("rb") as theirs, Path(sys.executable).open("rb") as ours:
        header = theirs.read(ELF_MACHINE.stop)
        is_ours = header[ELF_MACHINE] == ours.read(ELF_MACHINE.stop)[ELF_MACHINE]
    if is_ours or not header.startswith(ELF_MAGIC):
        return
    try:
        subprocess.run([program], capture_output=True, env={})  # Without wsbe it exits at once.
    except OSError:
        cause = f"{compiler} builds for another machine than this {platform.machine()} host"
        raise InputError(f"{cause}; {USE_BOOT}") from None
