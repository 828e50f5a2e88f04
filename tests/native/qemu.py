"""A PC in QEMU, driven over inherited socket pairs. It has no network and opens no port."""

import json
import socket
import subprocess
import tarfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np
from PIL import Image

from tests.native.toolchains import run
from tests.tools import need, need_file

BUTTONS = {1: "left", 2: "right", 4: "middle"}
GRUB = Path("/usr/lib/grub/i386-pc")
PATIENCE = 40


class Pc:
    def __init__(self, monitor, serial, folder):
        self._monitor, self._serial, self._dump = monitor, serial, folder / "dump.ppm"
        self._buttons = 0
        self.log = []
        monitor.readline()
        self._ask("qmp_capabilities")

    def read_line(self):
        """The next line on the serial port."""
        line = self._serial.readline().decode("latin-1")
        assert line, f"QEMU has stopped, after {self.log[-5:]}"
        self.log.append(line.strip())
        return line.strip()

    def wait_for(self, line):
        while self.read_line() != line:
            assert "# halted" not in self.log[-1]

    def mouse(self, dx, dy, buttons):
        """Make the mouse send one packet: up to 127 counts right and down."""
        events = [("rel", {"axis": "x", "value": dx}), ("rel", {"axis": "y", "value": dy})]
        events += [
            ("btn", {"button": name, "down": bool(buttons & bit)})
            for bit, name in BUTTONS.items()
            if (buttons ^ self._buttons) & bit
        ]
        self._buttons = buttons
        self._send(events)

    def step(self, dx, dy, buttons):
        """Send a packet, and return the line by which the guest says that it is dealt with."""
        self.mouse(dx, dy, buttons)
        return self.read_line()

    def tap(self, key):
        for down in (True, False):
            self._send([("key", {"key": {"type": "qcode", "data": key}, "down": down})])

    def screenshot(self):
        self._ask("screendump", filename=str(self._dump))
        with Image.open(self._dump) as dump:
            return np.asarray(dump)

    def _send(self, events):
        self._ask("input-send-event", events=[{"type": t, "data": data} for t, data in events])

    def _ask(self, command, **arguments):
        self._monitor.write(json.dumps({"execute": command, "arguments": arguments}).encode())
        self._monitor.flush()
        while "event" in (answer := json.loads(self._monitor.readline())):
            continue
        assert "return" in answer, answer


@contextmanager
def boot(folder, *options, program="qemu-system-i386"):
    need(program, package="qemu-system-x86")
    command = [program, "-accel", "tcg", "-m", "128", "-nodefaults", "-vga", "std", "-no-reboot"]
    command += ["-display", "none", "-nic", "none", "-mon", "qmp,mode=control"]
    command += ["-serial", "chardev:serial", *options]
    with ExitStack() as cleanup:
        files, far_ends = [], []
        for name in ("qmp", "serial"):
            near, far = map(cleanup.enter_context, socket.socketpair())
            near.settimeout(PATIENCE)
            files.append(cleanup.enter_context(near.makefile("rwb")))
            far_ends.append(far)
            command += ["-chardev", f"socket,id={name},fd={far.fileno()}"]
        inherited = [far.fileno() for far in far_ends]
        qemu = cleanup.enter_context(
            subprocess.Popen(command, stdin=subprocess.DEVNULL, pass_fds=inherited)
        )
        cleanup.callback(qemu.kill)
        for far in far_ends:
            far.close()
        yield Pc(*files, folder)


def boot_from_grub(folder, kernel, command, mode):
    """Boot a disk on which GRUB loads `kernel` with `command`, in a video mode."""
    need("grub-mkimage", package="grub-common")
    need_file(GRUB / "boot.img", package="grub-pc-bin")
    files, script, disk = folder / "files.tar", folder / "grub.cfg", folder / "disk.img"
    with tarfile.open(files, "w", format=tarfile.USTAR_FORMAT) as archive:
        archive.add(kernel, "kernel")
    script.write_text(f"{command} (memdisk)/kernel\nset gfxpayload={mode}\nboot\n")
    modules = ["memdisk", "tar", "vbe", command]
    run("grub-mkimage", "-Oi386-pc", "-p/", "-m", files, "-c", script, "-o", disk, *modules)
    disk.write_bytes(((GRUB / "boot.img").read_bytes() + disk.read_bytes()).ljust(2 << 20, b"\0"))
    return boot(folder, "-drive", f"file={disk},format=raw")
