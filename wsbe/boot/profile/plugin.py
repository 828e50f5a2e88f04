"""wsbe's side of the plug-in. They share a mapped file, which native/profile/tally.h lays out."""

import mmap
import re
from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from fakeos.errors import InputError
from fakeos.framebuffer import Framebuffer
from fakeos.video import Mode
from wsbe.base.workspace import Workspace
from wsbe.boot.qemu.display import CardMode
from wsbe.boot.qemu.flags import escaped
from wsbe.boot.qemu.process import INSTALL, Qemu, find_program
from wsbe.kernel.binding import array_at, lib, size_of, struct_in
from wsbe.play.matching import Colors, colors_on

ROOT: int = lib.TALLY_ROOT
INTERRUPT: int = lib.TALLY_INTERRUPT
MOST_SITES: int = lib.TALLY_SITES
KNOWS_BUS_ADDRESSES = (8, 2)
"""An earlier QEMU tells a plug-in of video memory by where it lies among its own blocks of RAM."""
PROTECTED_MODE, LONG_MODE, PRESENT = 1, 1 << 10, 0x80


class Measure(IntEnum):
    """What is counted at each site. In lower case, these are the names in tally.h and in JSON."""

    INSTRUCTIONS = 0
    BYTES_WRITTEN = 1
    BYTES_READ = 2
    PIXELS_FLICKERED = 3

    @property
    def key(self) -> str:
        return self.name.lower()


Counts = NDArray[np.int64]
"""A row for each site, and a column for each measure."""


class Plugin:
    """Start QEMU with its `arguments`, and `attach` it once the OS is ready."""

    def __init__(self, library: Path, file: Path) -> None:
        self.arguments = ["-plugin", f"file={escaped(library)},tally={escaped(file)}"]
        with file.open("w+b") as opened:
            opened.truncate(size_of("tally"))  # Only the part that is used takes any room.
            self._tally = struct_in(mmap.mmap(opened.fileno(), 0), "tally")
        self._sites, self._pixels = array_at(self._tally.sites), array_at(self._tally.pixels)
        self._touched = array_at(self._tally.touched)

    def attach(self, qemu: Qemu) -> None:
        """Watch all code that QEMU translates from now on, as it does anew after a restore."""
        tally = self._tally
        tally.video_bus_address = address = qemu.video_memory()
        block = re.search(r"vga\.vram +\d+ \w+ +(\w+) +(\w+)", qemu.monitor("info ramblock"))
        if not (address and block):
            raise InputError("this machine has no VGA card whose memory could be watched")
        tally.video_size = int(block[2], 16)
        # Some cards have their memory on the bus only in part, or only in some modes.
        answer = qemu.monitor(f"gpa2hva {address}")
        tally.video_pointer = int(answer.split()[-1], 16) if "(vga.vram) is" in answer else 0
        tally.video_ram_address = address
        if qemu.release < KNOWS_BUS_ADDRESSES:
            is_wrapped = "cirrus-pci-bar0" in qemu.monitor("info mtree")
            tally.video_ram_address = int(block[1], 16) + (0 if is_wrapped else address)
        handlers = interrupt_handlers(qemu)
        tally.handlers = handlers + [0] * (lib.TALLY_HANDLERS - len(handlers))
        tally.is_on = True

    def note_restore(self) -> None:
        self._tally.was_restored = self._tally.has_new_page = True

    def show_page(self, page: CardMode | None) -> None:
        """Say which part of video memory is on the screen."""
        tally = self._tally
        tally.page_pixels, tally.has_new_page = 0, True
        if page and tally.video_pointer:
            mode, start = page.mode, page.offset
            pixels = mode.pitch // mode.bytes_per_pixel * mode.height
            if pixels <= lib.TALLY_PIXELS and start + mode.pitch * mode.height <= tally.video_size:
                tally.page_start, tally.page_pixels = start, pixels
                tally.pixel_size = mode.bytes_per_pixel

    @property
    def follows_pixels(self) -> bool:
        """Whether it knows which pixels the OS writes."""
        return bool(self._tally.page_pixels) and not self._tally.wrote_through_card

    @property
    def pixels_changed(self) -> int:
        return int(self._tally.pixels_changed)

    @property
    def wrote_hidden_page(self) -> bool:
        return bool(self._tally.wrote_hidden_page)

    @property
    def sites(self) -> NDArray[np.void]:
        """A site has an `address` and a `parent`, and keeps its number for the whole run."""
        return self._sites[: self._tally.site_count]

    def begin_period(self) -> None:
        """Set all counts to 0."""
        self._tally.period += 1
        self._tally.wrote_hidden_page, self._tally.pixels_changed = False, 0
        for measure in Measure:
            self.sites[measure.key] = 0

    def counts(self) -> Counts:
        return np.column_stack([self.sites[measure.key] for measure in Measure])

    def take_words_touched(self) -> int:
        """About how many different words of memory the OS has used since the last call."""
        count = np.count_nonzero(self._touched)
        self._touched.fill(0)
        return int(count)

    def pixel_map(self, measure: Measure, mode: Mode) -> NDArray[np.float32]:
        """For each pixel, how often this period has written or read it, or 1 for flicker."""
        pixels = self._pixels_of_this_period(mode)[:, : mode.width]
        if measure is Measure.PIXELS_FLICKERED:
            times = (pixels["changer"] != 0) & (pixels["value"] == pixels["first_value"])
        else:
            times = pixels[measure.key] / mode.bytes_per_pixel
        return np.asarray(times, np.float32)

    def first_picture(self, mode: Mode) -> Colors:
        """The page as it was when this period began."""
        values = self._pixels_of_this_period(mode)["first_value"].astype("<u4")
        memory = values.view(np.uint8).reshape(-1, 4)[:, : mode.bytes_per_pixel]
        return colors_on(Framebuffer(mode, memory.flatten()))

    def _pixels_of_this_period(self, mode: Mode) -> NDArray[np.void]:
        """The plug-in clears a pixel only when it is next touched, so the others are stale."""
        pixels = self._pixels[: self._tally.page_pixels]
        is_old = pixels["period"] != self._tally.period
        np.copyto(pixels["first_value"], pixels["value"], where=is_old)
        for field in ("changer", "bytes_written", "bytes_read"):
            np.copyto(pixels[field], 0, where=is_old)
        return pixels.reshape(mode.height, -1)

    def chain(self, site: int) -> list[int]:
        """The site's ancestors and then itself: a call and a function's entry in turn."""
        chain = []
        while site != ROOT:
            chain.append(site)
            site = self._tally.sites[site].parent
        return chain[::-1]

    def address(self, site: int) -> int:
        return int(self._tally.sites[site].address)


@contextmanager
def prepared_plugin() -> Iterator[Plugin]:
    """Raises InputError if the host's QEMU can load none."""
    with Workspace() as workspace:
        yield Plugin(_library_for(find_program(), workspace), workspace.folder / "tally")


def _library_for(qemu: Path, workspace: Workspace) -> Path:
    """QEMU is offered the newest build. It ends at once, and says what it thinks of that."""
    found = Path(__file__).parent.glob("plugin-*.so")
    if not (builds := {int(path.stem.partition("-")[2]): path for path in found}):
        raise InputError("the profiler's plug-in has not been built; run `make setup`")
    offer = ["-plugin", f"file={escaped(builds[max(builds)])}"]
    _, output = workspace.run([qemu, "-machine", "none", "-display", "none", *offer])
    said = output.decode(errors="replace")
    if "qemu_plugin_install returned" in said:  # It was loaded, and has missed its argument.
        return builds[max(builds)]
    if newest := re.search(r"only up to version ([1-9]\d*)", said):
        return builds[max(version for version in builds if version <= int(newest[1]))]
    why = said.strip().rpartition(": ")[2]
    raise InputError(f"{qemu} cannot load the profiler's plug-in ({why}); Debian's can: {INSTALL}")


def interrupt_handlers(qemu: Qemu) -> list[int]:
    """The addresses in the processor's table of interrupts."""
    registers = qemu.monitor("info registers")
    fields = re.search(r"IDT= *(\w+) (\w+).*CR0=(\w+).*EFER=(\w+)", registers, re.DOTALL)
    assert fields
    base, limit, cr0, efer = (int(field, 16) for field in fields.groups())
    size = 16 if efer & LONG_MODE else 8 if cr0 & PROTECTED_MODE else 4
    table = qemu.read_virtual(base, min(limit + 1, size * lib.TALLY_HANDLERS))
    gates = [table[at : at + size] for at in range(0, len(table) - size + 1, size)]
    if size == 4:  # Real mode has an offset and a segment.
        return [
            int.from_bytes(g[:2], "little") + 16 * int.from_bytes(g[2:], "little") for g in gates
        ]
    return [int.from_bytes(g[:2] + g[6:12], "little") for g in gates if g[5] & PRESENT]
