"""QEMU as an OS's author runs it, worked by its own monitor: the reference for a booted OS."""

import json
import subprocess
import time

from tests.support.xvfb import eventually


class PlainQemu:
    def __init__(self, kernel, words, folder):
        self._dump = folder / "plain.ppm"
        command = ["qemu-system-x86_64", "-nic", "none", "-display", "none", "-qmp", "stdio"]
        command += ["-machine", "vmport=off", "-kernel", kernel, "-append", words]
        self._qemu = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._ask("qmp_capabilities")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._qemu.kill()
        self._qemu.communicate()

    def monitor(self, command):
        return self._ask("human-monitor-command", **{"command-line": command})

    def screen(self):
        self._ask("screendump", filename=str(self._dump))
        return self._dump.read_bytes()

    def wait_for_the_idle_loop(self):
        """The kernel lies above 1 MiB, and halts only once it has drawn."""

        def is_idle():
            registers = self.monitor("info registers")
            return "HLT=1" in registers and "EIP=001" in registers

        eventually(is_idle)

    def changes_the_screen(self, command):
        before = self.screen()
        self.monitor(command)
        for _ in range(4):  # The OS gets to run each time, however busy the host is.
            time.sleep(0.05)
            self.wait_for_the_idle_loop()
        return self.screen() != before

    def _ask(self, command, **arguments):
        self._qemu.stdin.write(json.dumps({"execute": command, "arguments": arguments}).encode())
        self._qemu.stdin.flush()
        while "return" not in (answer := json.loads(self._qemu.stdout.readline())):
            assert "error" not in answer, answer
        return answer["return"]
