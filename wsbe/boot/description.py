"""What a machine is made of, as one frozen value from which any number of machines can be built."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from fakeos.errors import InputError
from wsbe.base.output_files import refuse_same
from wsbe.base.terminal import warn
from wsbe.base.workspace import Workspace
from wsbe.boot.hardware import OF_THE_MODE, OF_THE_VIDEO, Oddity, oddities_named
from wsbe.boot.options import BootOptions
from wsbe.boot.qemu.flags import Plan, Port, Source, escaped, machine_name, rewrite
from wsbe.boot.qemu.flags.devices import has_display_device
from wsbe.boot.qemu.image import (
    asks_for_a_video_mode,
    find_uefi_firmware,
    has_grubs_video_driver,
    open_image,
)
from wsbe.boot.qemu.multiboot import Kernel

BARE_MACHINE = ("-nodefaults", "-vga", "std")
"""An image's machine lacks the network card and the empty drives that QEMU would add."""
NO_KVM_ROM = ("-global", "apic.vapic=off")
"""QEMU cannot restore a snapshot once an OS has written over this ROM, which only speeds up KVM.
An image's machine keeps it, since hash files were made with it."""
LARGE_CD = 32 << 20
UEFI_MEMORY = ("-m", "256")
NO_24_BITS = "UEFI has no modes of 24 bits"


@dataclass(frozen=True)
class Description:
    name: str
    """What messages call the machine: its image, or else the first that its command names."""
    hardware: str
    """Its parts in a few words, which are the same for the same machine on any computer."""
    arguments: tuple[str, ...]
    """QEMU's options for its drives, firmware, memory and cards. They follow wsbe's own."""
    folder: Path
    """Where QEMU runs."""
    reads: tuple[Path, ...]
    """Every file and folder of the user's that QEMU reads."""
    ports: tuple[tuple[str, Port], ...]
    """The id of each character device that the arguments name, and where its text goes."""
    log_items: tuple[str, ...]
    log_file: Path | None
    """What the user has asked QEMU to log, and where."""
    symbols: Path
    """The file that may name the OS's functions."""
    is_uefi: bool
    has_card_as_device: bool
    """Whether `-device` adds its video card, which `-vga` then cannot replace."""
    lacks_its_mode: bool
    """Whether the file of `-kernel` asks for a video mode. QEMU's own loader sets none."""
    oddities: frozenset[Oddity] = frozenset()
    has_odd_firmware: bool = False
    """Whether wsbe's own video firmware runs. With no oddity of the video, it changes nothing."""
    kernel: Kernel | None = None
    """A Multiboot kernel, which wsbe's own loader starts."""
    command_line: bytes = b""
    """What that kernel is told."""
    made_in: Path | None = None
    """The folder of the files that were made for it, from its image."""

    @property
    def placeless_arguments(self) -> list[str]:
        """The arguments with a number for each file, so that they are equal for a copy of those."""
        places = [*self.reads, *filter(None, [self.made_in])]
        arguments = list(self.arguments)
        for number, path in sorted(enumerate(places), key=lambda item: -len(str(item[1]))):
            for spelling in (escaped(path), str(path)):
                arguments = [word.replace(spelling, f"<{number}>") for word in arguments]
        return arguments

    @property
    def has_own_speed(self) -> bool:
        return "-icount" in self.arguments

    def faster(self) -> "Description":
        """The same machine with a processor eight times as fast, which is that slow to emulate."""
        return replace(self, arguments=(*self.arguments, "-icount", "shift=0"))

    def with_oddities(self, oddities: frozenset[Oddity]) -> "Description":
        if self.is_uefi and Oddity.DEPTH_24 in oddities:
            raise InputError(f"--hardware {Oddity.DEPTH_24}: {NO_24_BITS}")
        # UEFI leaves the framebuffer where it is, however large that is.
        by_firmware = OF_THE_VIDEO if self.is_uefi else OF_THE_MODE
        needs_firmware = bool(oddities & by_firmware)
        card: tuple[str, ...] = ()
        if oddities & OF_THE_VIDEO and not self.has_card_as_device:
            # GRUB would drive the standard card by its ports, and so pass our BIOS ROM by.
            has_rom = needs_firmware and not self.is_uefi
            has_grub = has_rom and any(map(has_grubs_video_driver, self.reads))
            card = ("-vga", "vmware" if has_grub else "std")
        return replace(
            self,
            hardware=" ".join([self.hardware, *sorted(oddities)]),
            arguments=(*self.arguments, *card),
            oddities=oddities,
            has_odd_firmware=needs_firmware,
        )

    def without_writes(self) -> "Description":
        ports = tuple((name, port._replace(file=None)) for name, port in self.ports)
        return replace(self, ports=ports, log_items=(), log_file=None)

    @property
    def writes(self) -> list[Path]:
        """The user's files that the QEMU flags send text to."""
        files = [*(port.file for _, port in self.ports), self.log_file]
        return list(dict.fromkeys(filter(None, files)))


@contextmanager
def describe(
    options: BootOptions,
    reads: Sequence[str | Path | None] = (),
    writes: Sequence[Path | None] = (),
) -> Iterator[Description]:
    """The machine that the options ask for. Files that are made for it last for the block.

    `reads` and `writes` are the caller's own files. No output may replace an input of either.
    """
    added = Source("--qemu-args", options.qemu_args, Path.cwd())
    with ExitStack() as cleanup:
        if options.image:
            folder = cleanup.enter_context(Workspace()).folder
            description = _from_image(options, options.image, added, folder)
        else:
            description = _from_command(options, added, cleanup)
        inputs = [*description.reads, *options.files, *reads, *_in_drives(description)]
        refuse_same([*description.writes, *writes], inputs)
        yield description.with_oddities(oddities_named(options.hardware))


def _in_drives(description: Description) -> list[Path]:
    """Outputs that are files of a `fat:` drive. An earlier run's log may lie in such a folder."""
    folders = [path.resolve() for path in description.reads if path.is_dir()]
    files = [path.resolve() for path in description.writes if path.exists()]
    return [
        path
        for path in files
        if path.suffix not in (".log", ".txt") and any(map(path.is_relative_to, folders))
    ]


def _from_image(options: BootOptions, path: Path, added: Source, folder: Path) -> Description:
    given = rewrite(added)
    image = open_image(path, folder, options.append, options.uefi or given.is_uefi)
    words = [*BARE_MACHINE, *image.arguments, *(UEFI_MEMORY if image.needs_uefi else ())]
    if image.needs_uefi and not given.has_firmware:
        words += ["-bios", str(find_uefi_firmware())]
    plan = rewrite(Source(str(path), words, Path.cwd()), added)
    # What was made in `folder` comes from the image alone.
    reads = [path.absolute(), *(read for read in plan.reads if not read.is_relative_to(folder))]
    plan.reads = list(dict.fromkeys(reads))
    command_line = os.fsencode(f"{path.name} {options.append}".rstrip())
    return replace(
        _planned(plan, path, options),
        kernel=image.kernel,
        command_line=command_line,
        made_in=folder,
    )


def _from_command(options: BootOptions, added: Source, cleanup: ExitStack) -> Description:
    # Only a command pays for loading psutil.
    from wsbe.boot.qemu.stand_in import calling_qemu

    call = cleanup.enter_context(calling_qemu(options.command))
    # wsbe runs the 64-bit QEMU for both, so that gets the other's processor.
    processor = ("-cpu", "qemu32") if call.program.endswith("i386") else ()
    words = [*NO_KVM_ROM, *processor, *call.words]
    if options.append:
        words += ["-append", options.append]
    typed = Source(call.program, words, call.folder, is_whole=True)
    plan = rewrite(typed, added)
    if options.uefi and not plan.is_uefi:
        plan = rewrite(typed, added, Source("--uefi", ["-bios", str(find_uefi_firmware())], Path()))
    if options.append and not plan.kernel:
        raise InputError("--append needs a command with -kernel; a loader has its own settings")
    if not (plan.images or plan.has_firmware):
        raise InputError(f"{call.program}: the command names no drive, kernel or firmware to boot")
    quick_cd = _quick_cd(plan)
    description = _planned(plan, (plan.images or plan.reads)[0], options)
    return replace(description, arguments=(*description.arguments, *quick_cd))


def _quick_cd(plan: Plan) -> list[str]:
    """The arguments for a second drive with a large CD, from which the BIOS boots it.

    The BIOS reads an IDE CD a sector at a time, and the machine must pause for each. It reads a
    SCSI CD in pieces up to 32 times as large. The OS still finds its CD where it expects it.
    """
    order = "".join(boot.get("order", "") for boot in plan.all("boot")[-1:])
    cds = [
        d for d in plan.all("drive") if d.get("media") == "cdrom" and d.get("if", "ide") == "ide"
    ]
    cd = Path(cds[0].get("file", "")) if len(cds) == 1 else Path()
    has_own_order = any("bootindex" in device for device in plan.all("device"))
    if plan.is_uefi or plan.board != "pc" or not order.startswith("d") or has_own_order:
        return []
    if not cd.is_file() or cd.stat().st_size < LARGE_CD:
        return []
    plan.changes.append("the BIOS reads the CD from a second, faster drive")
    return [
        *("-drive", f"if=none,id=quick-cd,media=cdrom,format=raw,file={escaped(cd)}"),
        *("-device", "virtio-scsi-pci,id=quick,ioeventfd=off,addr=0x1c"),
        *("-device", "scsi-cd,bus=quick.0,drive=quick-cd,bootindex=0"),
    ]


def _planned(plan: Plan, image: Path, options: BootOptions) -> Description:
    if plan.summary:
        warn(f"changed QEMU's flags: {plan.summary}")
    return Description(
        name=str(image),
        hardware=machine_name(plan),
        arguments=tuple(plan.arguments),
        folder=plan.folder,
        reads=tuple(plan.reads),
        ports=tuple(plan.ports.items()),
        log_items=tuple(plan.log_items),
        log_file=plan.log_file,
        symbols=options.symbols or (image if image.is_file() else Path(os.devnull)),
        is_uefi=plan.is_uefi,
        has_card_as_device=has_display_device(plan),
        lacks_its_mode=bool(plan.kernel and asks_for_a_video_mode(plan.kernel)),
    )
