"""The QEMU process and the two ways to talk to it: QMP for the emulator, qtest for its buses."""

import base64
import json
import os
import re
import select
import shutil
import socket
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from io import BufferedReader
from pathlib import Path
from typing import Any

from fakeos.errors import InputError
from wsbe.base import memfd
from wsbe.base.workspace import Workspace

PROGRAMS = ("qemu-system-x86_64", "qemu-system-i386")
INSTALL = "apt-get install qemu-system-x86"
VGA_CLASS, STANDARD_VGA_VENDOR = 0x0300, 0x1234
PCI_ADDRESS, PCI_DATA = 0xCF8, 0xCFC
WRITE_BYTES = 1 << 15
PAGE = 4096
ANSWER_TIMEOUT_S = 120
"""How long QEMU may take over one command. Saving gigabytes of memory is the slowest."""
LOGGED = "cpu_reset"
"""What QEMU always logs. Only that tells a triple fault from another reset."""
TRACED = ("-trace", "pckbd_kbd_write_*", "-trace", "blk_co_p*")
"""Writes to the PS/2 controller, and requests to drives. To read the log is quicker than to ask."""
TRIPLE_FAULT_AT_END = re.compile(rb"Triple fault\n(blk_co_.*\n)*\Z")
"""A drive finishes its transfer after the machine has ended."""
MOST_LOGGED_BYTES = 64 << 20
"""Each interrupt logs a kilobyte, and a handler that returns to its fault has no end of them."""


class QemuFailed(InputError):
    """QEMU has ended, does not answer or has refused a command. That says nothing of the OS."""

    def __str__(self) -> str:
        return f"QEMU has failed, which is no verdict on the OS: {self.args[0]}"


def find_program() -> Path:
    if not (program := next(filter(None, map(shutil.which, PROGRAMS)), None)):
        raise InputError(f"{PROGRAMS[0]} is not installed: {INSTALL}")
    return Path(program).absolute()


class _Lines:
    """One end of a socket pair, which carries lines of text."""

    def __init__(self, near: socket.socket) -> None:
        self.socket = near
        self._unread = b""

    def read(self, count: int) -> list[bytes]:
        while self._unread.count(b"\n") < count:
            if not (data := self.socket.recv(1 << 16)):
                raise ConnectionResetError
            self._unread += data
        *lines, self._unread = self._unread.split(b"\n", count)
        return lines

    def is_readable(self, seconds: float) -> bool:
        return bool(self._unread or select.select([self.socket], [], [], seconds)[0])


class Qemu:
    """A paused QEMU, reached over inherited sockets, so it opens no port."""

    def __init__(
        self,
        workspace: Workspace,
        arguments: Sequence[str],
        cwd: Path,
        logged: Sequence[str],
        files: Sequence[int] = (),
    ) -> None:
        program, self._logged = str(find_program()), ",".join([LOGGED, *logged])
        self.is_64_bit = program.endswith("64")
        self.events: list[dict[str, Any]] = []
        """What QEMU has announced, for the caller to take."""
        self.has_retry_due = False
        """Whether QEMU will begin a drive's command anew when it next runs."""
        self.has_own_log = not logged
        """A log that the user has asked for is spared whatever only makes wsbe faster."""
        self.folder = workspace.folder
        self._messages, self._log = self.folder / "messages", self.folder / "log"
        self._log_limit: int | None = None
        # What QEMU writes for us goes to memory where it can, as a disk would double its cost.
        if sys.platform == "linux":
            self._scratch = memfd.create("scratch")
            self._scratch_name = f"/dev/fd/{self._scratch}"
        else:
            self._scratch_name = str(self.folder / "scratch")
            self._scratch = os.open(self._scratch_name, os.O_CREAT, 0o600)
        (qmp, far_qmp), (qtest, far_qtest) = socket.socketpair(), socket.socketpair()
        self._qmp, self._qtest = _Lines(qmp), _Lines(qtest)
        command = [program, "-S", "-d", self._logged, "-D", str(self._log)]
        command += TRACED if self.has_own_log else ()
        command += ["-chardev", f"socket,id=qmp,fd={far_qmp.fileno()}", "-qmp", "chardev:qmp"]
        command += ["-chardev", f"socket,id=bus,fd={far_qtest.fileno()}"]
        command += ["-object", "qtest,id=bus,chardev=bus,log=none", *arguments]
        with ExitStack() as cleanup:
            with far_qmp, far_qtest, self._messages.open("wb") as messages:
                inherited = [far_qmp.fileno(), far_qtest.fileno(), self._scratch, *files]
                self.process = workspace.start(
                    command, cwd=cwd, pass_fds=inherited, stdout=messages, stderr=messages
                )
            cleanup.callback(self.close)
            for near in (qmp, qtest):
                near.settimeout(ANSWER_TIMEOUT_S)
            version = self._next_message()["QMP"]["version"]["qemu"]
            self.version = "{major}.{minor}.{micro}".format(**version)
            self.release: tuple[int, int] = version["major"], version["minor"]
            self.ask("qmp_capabilities")
            cleanup.pop_all()

    def ask(self, command: str, arguments: dict[str, Any] | None = None) -> Any:
        """Run a QMP command, and return its result. QEMU reads it byte by byte, so it is terse."""
        request = {"execute": command} | ({"arguments": arguments} if arguments else {})
        self._send(self._qmp, json.dumps(request, separators=(",", ":")))
        while "event" in (message := self._next_message()):
            self.events.append(message)
        if "error" in message:
            raise QemuFailed(message["error"]["desc"])
        return message["return"]

    def monitor(self, command: str) -> str:
        """Run a command of the human monitor, and return what it prints."""
        return str(self.ask("human-monitor-command", {"command-line": command}))

    def written_by(self, command: str, **arguments: object) -> BufferedReader:
        """Run a QMP command that writes a file, and open that."""
        self.ask(command, {"filename": self._scratch_name, **arguments})
        return Path(self._scratch_name).open("rb")

    def device_states(self) -> bytes:
        """The state of every device, without the memory. The command needs no Xen."""
        with self.written_by("xen-save-devices-state", live=False) as file:
            states = file.read()
        # If the OS has given an IDE command but not yet started its DMA, saving marks it for retry.
        self.has_retry_due |= b"ide_bus/error" in states
        return states

    def instructions(self) -> int:
        return int(self.ask("query-replay")["icount"])

    @contextmanager
    def logging_interrupts(self) -> Iterator[bytearray]:
        """Gives a buffer which, after the block, holds QEMU's log of the block's interrupts."""
        logged, start, outer_limit = bytearray(), self.log_size, self._log_limit
        self.monitor(f"log {self._logged},int")
        self._log_limit = outer_limit or start + MOST_LOGGED_BYTES
        try:
            yield logged
        finally:
            self._log_limit = outer_limit
            if not outer_limit:
                self.monitor(f"log {self._logged}")
        logged += self.log_from(start)

    def log_from(self, start: int) -> bytes:
        with self._log.open("rb") as log:
            log.seek(start)
            return log.read()

    @property
    def log_size(self) -> int:
        return self._log.stat().st_size

    @property
    def is_log_full(self) -> bool:
        return self._log_limit is not None and self.log_size > self._log_limit

    def empty_own_log(self) -> None:
        """Give the log's room on the disk back. Its size stays, since QEMU writes on from there."""
        if self.has_own_log:
            size = self.log_size
            os.truncate(self._log, 0)
            os.truncate(self._log, size)

    def has_triple_faulted(self) -> bool:
        """Whether that is why the machine has just ended. QEMU announces it as any other reset."""
        return bool(TRIPLE_FAULT_AT_END.search(self.log_from(max(self.log_size - PAGE, 0))))

    def next_event(self, seconds: float) -> dict[str, Any] | None:
        """The next thing that QEMU announces, if that comes in time."""
        if self.events:
            return self.events.pop(0)
        return self._next_message() if self._qmp.is_readable(seconds) else None

    def bus(self, *accesses: str) -> list[int]:
        """Access ports and memory, as in "outb 0x64 0xd3" or "inb 0x64". Return what was read."""
        self._send(self._qtest, "\n".join(accesses) + "\n")
        answers = self._read(self._qtest, len(accesses))
        return [int(answer[3:], 16) for answer in answers if answer != b"OK"]

    def read_memory(self, address: int, size: int) -> bytes:
        return self.bus(f"read {address} {size}")[0].to_bytes(size) if size else b""

    def physical_address(self, address: int, processor: int = 0) -> int | None:
        """Where a processor's page tables put an address, if anywhere."""
        command = {"command-line": f"gva2gpa {address:#x}", "cpu-index": processor}
        _, is_mapped, physical = self.ask("human-monitor-command", command).partition("gpa: ")
        return int(physical, 16) if is_mapped else None

    def read_virtual(self, address: int, size: int, processor: int = 0) -> bytes:
        """Read as a processor would. The result ends early at a page that is not mapped."""
        data = b""
        while len(data) < size:
            here = address + len(data)
            if (physical := self.physical_address(here, processor)) is None:
                break
            data += self.read_memory(physical, min(size - len(data), PAGE - here % PAGE))
        return data

    def write_memory(self, address: int, data: bytes) -> None:
        for start in range(0, len(data), WRITE_BYTES):
            part = data[start : start + WRITE_BYTES]
            self.bus(f"b64write {address + start} {len(part)} {base64.b64encode(part).decode()}")

    def read_pci(self, device: int, register: int) -> int:
        """Read 16 bits of a configuration. `device` is the slot times 8, plus the function."""
        return self._configure(device, register, f"inw {PCI_DATA}")[0]

    def write_pci(self, device: int, register: int, width: str, value: int) -> None:
        """`width` is "b", "w" or "l", as in x86's instructions."""
        self._configure(device, register, f"out{width} {PCI_DATA} {value}")

    def video_memory(self, standard_only: bool = False) -> int:
        """The address of the video card's linear framebuffer, or 0 if it has none."""
        for device in self.ask("query-pci")[0]["devices"]:
            is_standard = device["id"]["vendor"] == STANDARD_VGA_VENDOR
            if device["class_info"]["class"] == VGA_CLASS and (is_standard or not standard_only):
                memory = next(part for part in device["regions"] if part["type"] == "memory")
                return max(0, int(memory["address"]))
        return 0

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        self._qmp.socket.close()
        self._qtest.socket.close()
        os.close(self._scratch)

    def _configure(self, device: int, register: int, access: str) -> list[int]:
        """The OS may be halfway through a PCI access of its own, so its address is put back."""
        choose = f"outl {PCI_ADDRESS} {1 << 31 | device << 8 | register}"
        address, *values = self.bus(f"inl {PCI_ADDRESS}", choose, access)
        self.bus(f"outl {PCI_ADDRESS} {address}")
        return values

    def _next_message(self) -> dict[str, Any]:
        message: dict[str, Any] = json.loads(self._read(self._qmp, 1)[0])
        return message

    def _send(self, channel: _Lines, text: str) -> None:
        try:
            channel.socket.sendall(text.encode())
        except OSError:
            raise self._gone() from None

    def _read(self, channel: _Lines, count: int) -> list[bytes]:
        try:
            return channel.read(count)
        except OSError:
            raise self._gone() from None

    def _gone(self) -> QemuFailed:
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(2)
        if (status := self.process.returncode) is None:
            return QemuFailed("it does not answer")
        said = self._messages.read_text(errors="replace").splitlines()
        errors = [line.partition(": ")[2] for line in said if "qemu" in line.partition(": ")[0]]
        errors = [line for line in errors if not line.startswith("warning")] or said
        return QemuFailed(errors[-1] if errors else f"it ended with status {status}")
