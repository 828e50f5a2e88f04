"""Every flag of QEMU that wsbe knows, and what becomes of it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from fakeos.errors import InputError
from wsbe.boot.qemu.flags import board, devices, disks, ports
from wsbe.boot.qemu.flags.plan import Plan
from wsbe.boot.qemu.flags.syntax import Flag, Source, Unusable

Rule = Callable[[Plan, Flag], None]


def keep(plan: Plan, flag: Flag) -> None:
    plan.add(flag.name, None if flag.name in RULES else flag.value)


def drop(plan: Plan, flag: Flag) -> None:
    plan.dropped.append(f"-{flag.name}")


def ignore(plan: Plan, flag: Flag) -> None:
    """Drop a flag without a word, since wsbe's machine is like that anyway."""


def only_added(rule: Rule) -> Rule:
    """wsbe has its own setting, which `--qemu-args` may change but an author's command does not."""
    return lambda plan, flag: (drop if flag.source.is_whole else rule)(plan, flag)


def refuse(why: str) -> Rule:
    def rule(plan: Plan, flag: Flag) -> None:
        raise Unusable(why)

    return rule


# A name that ends in "=" takes a value.
TABLE: dict[str, Rule] = {
    # The board
    "machine= M=": board.machine,
    "accel= enable-kvm": board.accelerator,
    "cpu=": board.processor,
    "smp=": board.processors,
    "m=": board.memory,
    "object=": board.backend,
    "icount=": only_added(board.instruction_count),
    "rtc= numa= singlestep": only_added(keep),
    "nodefaults no-acpi no-fd-bootchk win2k-hack seed= uuid= vga=": keep,
    # Firmware and kernels
    "L=": board.rom_folder,
    "bios=": board.bios,
    "option-rom=": board.option_rom,
    "boot= fw_cfg= smbios= acpitable=": board.firmware_data,
    "kernel=": board.kernel,
    "initrd=": board.initrd,
    "append=": keep,
    # Drives
    "hda= hdb= hdc= hdd= fda= fdb= cdrom= pflash=": disks.short_form,
    "drive=": disks.drive,
    "blockdev=": disks.node,
    # Devices
    "device=": devices.device,
    "global=": devices.default_property,
    "netdev= nic= net=": devices.network,
    "audiodev= audio=": devices.audio_backend,
    "soundhw=": devices.sound_cards,
    "usb usbdevice=": devices.usb,
    # Text that the OS or QEMU writes
    "chardev=": ports.chardev,
    "serial=": ports.serial,
    "parallel=": ports.parallel,
    "debugcon=": ports.debug_console,
    "d=": ports.log_items,
    "trace=": ports.trace,
    "D=": ports.log_file,
    "dfilter=": keep,
    # wsbe shows the screen, works the monitor, and decides when the machine runs.
    "snapshot no-reboot no-shutdown no-user-config no-kvm name= msg=": ignore,
    "display= nographic vnc= spice= full-screen k= echr= portrait rotate= g=": drop,
    "sdl curses show-cursor no-quit no-frame alt-grab ctrl-grab": drop,
    "monitor= mon= qmp= qmp-pretty= s S gdb= preconfig action= watchdog-action=": drop,
    "no-hpet localtime": drop,
    # These concern only the host.
    "daemonize pidfile= mem-path= mem-prealloc overcommit= sandbox= tpmdev= compat=": drop,
    "only-migratable enable-sync-profile async-teardown perfmap jitdump": drop,
    "virtfs= fsdev=": refuse(
        "a shared folder allows no snapshots; fat:FOLDER is a drive that does"
    ),
    "readconfig= set=": refuse("wsbe must see each setting as a flag of its own"),
    "incoming= loadvm=": refuse("wsbe starts the machine from power-on"),
    "plugin= iscsi= add-fd= chroot= runas= run-with= qtest= qtest-log= dump-vmstate=": refuse(
        "it reaches into the host"
    ),
    "h help version audio-help": refuse("it boots nothing"),
}
RULES = {name: rule for names, rule in TABLE.items() for name in names.split()}
READ_FIRST = ("L", "chardev", "machine", "M")
"""Other flags refer to these, wherever they stand."""


def rewrite(*sources: Source) -> Plan:
    """Plan one machine from all these flags. Raises InputError for one that cannot be used."""
    whole = next((source for source in sources if source.is_whole), None)
    plan = Plan(whole.folder if whole else Path.cwd())
    flags = [flag for source in sources for flag in _read_flags(source)]
    flags.sort(key=lambda flag: (*READ_FIRST, flag.name).index(flag.name))
    for flag in flags:
        with _naming(flag):
            (RULES.get(flag.name) or RULES[f"{flag.name}="])(plan, flag)

    for name, (flag, _) in plan.nodes.items():
        with _naming(flag):
            disks.attach_node(plan, flag, name)
    board.note_local_roms(plan)
    if plan.is_uefi:
        disks.move_cds_to_scsi(plan)
    if plan.wants_usb:
        devices.add_usb(plan)
    devices.add_cards(plan, is_whole=bool(whole))
    devices.add_missing_display(plan)
    ports.add_serial_ports(plan)
    ports.drop_unread_log(plan)
    return plan


def _read_flags(source: Source) -> Iterator[Flag]:
    """As for QEMU, `--flag` is `-flag`, and a word that is no flag is the first disk."""
    words = iter(source.words)
    for word in words:
        name = word.removeprefix("-").removeprefix("-")
        if "\0" in word:
            raise InputError(f"{source.name}: a flag has a zero byte in it")
        if not word.startswith("-"):
            yield Flag("hda", word, source)
        elif name in RULES and not name.endswith("="):
            yield Flag(name, "", source)
        elif f"{name}=" not in RULES:
            raise InputError(f"{source.name}: wsbe does not know the flag {word}")
        elif (value := next(words, None)) is None or "\0" in value:
            raise InputError(f"{source.name}: {word} needs a value")
        else:
            yield Flag(name, value, source)


@contextmanager
def _naming(flag: Flag) -> Iterator[None]:
    try:
        yield
    except Unusable as why:
        raise InputError(f"{flag.source.name}: {flag} cannot be used, as {why}") from None
