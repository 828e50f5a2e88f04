"""Makes disks and CDs finish their work at the same machine time on every run.

QEMU reads a file in the host's time. But a drive that is throttled to a byte a second finishes
nothing while the machine runs, and QEMU completes all requests when it pauses. So a machine with
such a drive is paused regularly: often while the drive is in use, and less often otherwise.

To ask QEMU whether a drive was used takes as long as the pause itself, so its log is read for that.
"""

import re

from fakeos.clock import MILLISECOND
from fakeos.errors import InputError
from wsbe.boot.qemu.process import Qemu

SHORTEST_GAP, LONGEST_GAP = 50, 20 * MILLISECOND
"""Microseconds between pauses. Firmware polls while it waits, which QEMU emulates slowly."""
QUICKEST_PACE, SLOWEST_PACE = 25, MILLISECOND
"""The limits of the gap that follows a request."""
NEVER_THROTTLED = ("floppy", "cfi.pflash01", "sd-card")
"""QEMU reads floppies, firmware and SD cards at once, which is repeatable already."""
LOGGED_REQUEST = re.compile(rb"blk_co_p(?:read|write)v blk (\w+)")


class Drives:
    def __init__(self, qemu: Qemu) -> None:
        """Every drive must keep what is written to it in QEMU's temporary folder."""
        self._qemu = qemu
        self._has_media = False
        self._names_in_log: set[bytes] = set()
        """How the log names the throttled drives. It is empty if QEMU does not log requests."""
        self._log_read = self._requests = 0
        self.last_used = 0
        self._interval = 0
        """The time between the last two pauses that found a request."""
        self.next_pause = 0
        """When the machine must next pause, or 0 if it has no drive that needs it."""
        for drive in qemu.ask("query-block"):
            if medium := drive.get("inserted"):
                name = drive["device"]
                if not (medium["ro"] or qemu.folder.name in medium["file"]):
                    cure = "attach it by -drive, without snapshot=off"
                    raise InputError(f"{medium['file']}: QEMU would write to this file; {cure}")
                self._has_media |= bool(drive.get("qdev"))
                device = {"path": drive.get("qdev"), "property": "type"}
                if device["path"] and qemu.ask("qom-get", device) not in NEVER_THROTTLED:
                    self._throttle(name, medium["image"]["virtual-size"])

    def save(self) -> tuple[int, ...]:
        return self.last_used, self._interval, self.next_pause

    def restore(self, state: tuple[int, ...]) -> None:
        self.last_used, self._interval, self.next_pause = state
        self._has_new_requests()  # Those of the trial that has ended.

    def note_pause(self, now: int) -> None:
        waited = now - self.last_used
        if not self._has_new_requests():
            gap = min(max(waited // 2, SHORTEST_GAP), LONGEST_GAP)
        else:
            # A file is read at a steady pace, which one pause a request is enough for. That pace
            # is found by trying a little less than the last two requests took.
            pace = min(waited, self._interval) * 7 // 8
            gap = min(max(pace, QUICKEST_PACE), SLOWEST_PACE)
            self.last_used, self._interval = now, waited
        if self.next_pause:
            self.next_pause = now + gap

    def was_flushed(self) -> bool:
        """Whether the OS has had a drive flush its cache, which no throttle holds back."""
        return bool(self._count("flush"))

    def was_changed(self) -> bool:
        return bool(self._count("wr", "flush"))

    def _has_new_requests(self) -> bool:
        if self._names_in_log:
            return bool(self._names_in_log & self._newly_logged())
        before, self._requests = self._requests, self._count("rd", "wr")
        return self._requests != before

    def _newly_logged(self) -> set[bytes]:
        """The drives that the log has named since it was last read."""
        text = self._qemu.log_from(self._log_read)
        self._log_read += len(text)
        return set(LOGGED_REQUEST.findall(text))

    def _count(self, *kinds: str) -> int:
        """The requests so far, in trials too."""
        drives = self._qemu.ask("query-blockstats") if self._has_media else []
        return sum(drive["stats"][f"{kind}_operations"] for drive in drives for kind in kinds)

    def _throttle(self, name: str, size: int) -> None:
        limits = dict.fromkeys(("bps_rd", "bps_wr", "iops", "iops_rd", "iops_wr"), 0)
        self._qemu.ask("block_set_io_throttle", {"device": name, "bps": 1, **limits})
        self._log_read = self._qemu.log_size
        # The first request always passes at once, and uses up the allowance for a long time.
        self._qemu.monitor(f'qemu-io {name} "read -q 0 {min(size, 1 << 20)}"')
        self._names_in_log |= self._newly_logged() if self._qemu.has_own_log else set()
        self.next_pause = SHORTEST_GAP
