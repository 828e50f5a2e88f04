"""The rules for devices, and for the network, sound and USB, which are short ways to add some."""

import re
from dataclasses import replace
from fnmatch import fnmatchcase

from wsbe.boot.qemu.flags import ports
from wsbe.boot.qemu.flags.board import find_rom
from wsbe.boot.qemu.flags.plan import Plan
from wsbe.boot.qemu.flags.syntax import Flag, Properties, Unusable, read_properties

# Each list holds patterns for the names of devices.
PCI_NETWORK = "e1000* igb i825[56]* i82801 ne2k_pci pcnet rtl8139 tulip virtio-net* vmxnet3"
SOUND = "AC97 ac97 ES1370 es1370 adlib cs4231a gus sb16 hda-*"
DISPLAYS = (
    "VGA ati-vga bochs-display *cirrus-vga isa-vga qxl* ramfb secondary-vga virtio-gpu* "
    "virtio-vga* vmware-svga"
)
INPUT = "usb-kbd usb-mouse usb-*tablet virtio-keyboard* virtio-mouse* virtio-tablet* vmmouse"
"""An OS that finds one of these may ignore PS/2, by which wsbe's input comes."""
HARMLESS = (
    f"{PCI_NETWORK} ne2k_isa {SOUND} *intel-hda {DISPLAYS} {INPUT} "
    "ahci ich9-ahci ide-cd ide-hd isa-ide piix?-ide floppy isa-fdc sd-card sdhci-pci "
    "am53c974 dc390 lsi* megasas* mptsas1068 pvscsi scsi-cd scsi-hd virtio-blk* virtio-scsi* "
    "*-usb-[eu]hci* usb-ehci *-xhci pci-ohci usb-hub usb-bot usb-storage usb-ccid "
    "i82801b11-bridge ioh3420 pci-bridge* pcie-pci-bridge pcie-root-port pxb pxb-pcie x*3130-* "
    "isa-serial isa-parallel isa-debugcon pci-serial* virtio-serial* virtconsole virtserialport "
    "edu i6300esb ib700 i8042 intel-iommu isa-applesmc isa-debug-exit loader pc-dimm nvdimm "
    "pc-testdev pci-testdev pvpanic* sga virtio-balloon* virtio-iommu* virtio-rng* vmcoreinfo "
    "vmgenid *-cpu"
)
REFUSED = {
    "nvme*": "QEMU takes no snapshot of a machine with NVMe; attach the disk by AHCI or virtio",
    "amd-iommu rocker usb-audio usb-net usb-serial usb-uas virtio-crypto* virtio-sound*": (
        "QEMU takes no snapshot of a machine with this device"
    ),
    "usb-host usb-redir usb-mtp vfio-* vhost-* ivshmem* virtio-9p* virtio-input-host* "
    "scsi-block scsi-generic *-passthru": "it reaches into the host",
}
HOST_PROPERTIES = ("netdev", "pcap", "iothread")
"""A card's cable, a file that USB traffic is written to, and a thread of the host."""
WSBE_SLOTS = re.compile(r"(0x)?0*1[de](\.\d)?", re.IGNORECASE)
NO_CABLE = "the network has no cable"
QUIET = "wsbe-quiet"
OLD_SOUND = {"hda": ["intel-hda", "hda-duplex"], "pcspk": []}


def _is(name: str, patterns: str) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns.split())


def device(plan: Plan, flag: Flag) -> None:
    properties = flag.properties("driver")
    name = properties.get("driver", "")
    for patterns, why in REFUSED.items():
        if _is(name, patterns):
            raise Unusable(why)
    # A write to isa-debug-exit would end QEMU, and all snapshots with it.
    if _is(name, "tpm-*") or (flag.source.is_whole and _is(name, f"{INPUT} isa-debug-exit")):
        plan.dropped.append(name)
        return
    if not _is(name, HARMLESS) or properties.keys() & {"help", "?"}:
        raise Unusable("wsbe does not know this device")
    if WSBE_SLOTS.fullmatch(properties.get("addr", "")) and "bus" not in properties:
        raise Unusable("wsbe's own devices are in the PCI slots 1d and 1e")
    if name == "isa-serial" and properties.keys() <= {"driver", "chardev", "id"}:
        plan.serial_ports.append(ports.named(plan, properties.get("chardev", "")))
        return
    if "-gl" in name:
        properties["driver"] = name.replace("-gl", "")
        plan.changes.append(f"{properties['driver']} in place of {name}")
    plan.add("device", _repeatable(plan, _detached(plan, flag, properties), flag.source.is_whole))


def default_property(plan: Plan, flag: Flag) -> None:
    """`-global` gives a property to every device of a kind, so it gets a device's care."""
    if short := re.fullmatch(r"([^.=]+)\.([^=]+)=(.*)", flag.value, re.DOTALL):
        driver, key, value = short.groups()
    else:
        given = read_properties(flag.value)
        driver, key, value = (given.get(part, "") for part in ("driver", "property", "value"))
    for safe in _detached(plan, flag, {key: value}).values():
        plan.add("global", {"driver": driver, "property": key, "value": safe})


def _detached(plan: Plan, flag: Flag, properties: Properties) -> Properties:
    """Cut each property's tie to the host, or note the file that it reads."""
    kept = {}
    for key, value in properties.items():
        if key in HOST_PROPERTIES:
            plan.dropped += [key] if key != "netdev" else []
        elif key.startswith("chardev"):
            kept[key] = ports.connect(plan, ports.named(plan, value))
        elif key == "romfile" and value:
            kept[key] = plan.read(find_rom(plan, flag, value))
        elif key == "file":
            kept[key] = plan.read(flag.source.folder / value)
        else:
            kept[key] = value
    return kept


def _repeatable(plan: Plan, properties: Properties, is_whole: bool) -> Properties:
    name = properties["driver"]
    if _is(name, "virtio-blk* virtio-scsi* virtio-net* virtio-serial*"):
        properties["ioeventfd"] = "off"  # Or a thread of the host would take the requests.
    if _is(name, "virtio-net*"):
        properties["tx"] = "timer"  # It then sends by the machine's clock.
    if _is(name, PCI_NETWORK) and is_whole:
        properties.setdefault("romfile", "")  # Its ROM would only try to boot from the network.
    if _is(name, SOUND) and "audiodev" not in properties:
        properties["audiodev"] = QUIET  # Or QEMU would look for the host's sound system.
        if {"driver": "none", "id": QUIET} not in plan.all("audiodev"):
            plan.add("audiodev", {"driver": "none", "id": QUIET})
    return properties


def network(plan: Plan, flag: Flag) -> None:
    """`-netdev` is a cable, `-nic` a card with a cable, and `-net` either. Only cards stay."""
    properties = flag.properties("type")
    kind = properties.get("type", "user")
    plan.names_a_network = True
    if kind not in ("none", "nic"):
        plan.changes.append(NO_CABLE)
    if kind == "nic" or (flag.name == "nic" and kind != "none"):
        card = {"driver": properties.get("model", "")}
        card["driver"] = "virtio-net-pci" if card["driver"] == "virtio" else card["driver"]
        if card["driver"] and not _is(card["driver"], f"{PCI_NETWORK} ne2k_isa"):
            raise Unusable("wsbe does not know this card")
        if address := properties.get("mac", properties.get("macaddr")):
            card["mac"] = address
        plan.cards.append(card)


def add_cards(plan: Plan, is_whole: bool) -> None:
    """QEMU gives the cards of `-nic` the first free PCI slots, and adds one if none is named."""
    if is_whole and not (plan.names_a_network or plan.has("nodefaults")):
        plan.cards.append({"driver": ""})
    for card in reversed(plan.cards):
        card["driver"] = card["driver"] or ("e1000e" if "q35" in plan.board else "e1000")
        plan.flags.insert(0, ("device", _repeatable(plan, card, is_whole)))


def audio_backend(plan: Plan, flag: Flag) -> None:
    """`-audiodev` is a back end, and `-audio` one with a card."""
    properties = flag.properties("driver")
    if properties.get("driver") != "none":
        plan.changes.append("no sound")
    if "id" in properties:
        plan.add("audiodev", {"driver": "none", "id": properties["id"]})
    if "model" in properties:
        sound_cards(plan, replace(flag, value=properties["model"]))


def sound_cards(plan: Plan, flag: Flag) -> None:
    """`-soundhw`, which QEMU had until 7.0."""
    for model in flag.value.split(","):
        for name in OLD_SOUND.get(model, [model]):
            device(plan, replace(flag, value=name))


def usb(plan: Plan, flag: Flag) -> None:
    """`-usb`, and `-usbdevice`, which implies it."""
    plan.wants_usb = True
    if flag.value:
        name = {"keyboard": "kbd"}.get(flag.value, flag.value)
        device(plan, replace(flag, value=f"usb-{name}"))


def add_usb(plan: Plan) -> None:
    """q35 has its controllers in PCI slot 1d, which wsbe needs. A real one has more in 1a."""
    if "q35" not in plan.board:
        plan.add("usb")
        return
    controllers = [{"driver": "ich9-usb-ehci1", "id": "usb-bus", "addr": "1a.7"}]
    for n in range(3):
        shared = {"masterbus": "usb-bus.0", "firstport": str(2 * n)}
        controllers.append({"driver": f"ich9-usb-uhci{n + 1}", "addr": f"1a.{n}", **shared})
    plan.flags[:0] = [("device", one | {"multifunction": "on"}) for one in controllers]
    plan.changes.append("USB is in PCI slot 1a")


def has_display_device(plan: Plan) -> bool:
    return any(_is(one["driver"], DISPLAYS) for one in plan.all("device"))


def add_missing_display(plan: Plan) -> None:
    """QEMU adds the standard card by itself, unless the flags tell it not to."""
    chosen = [value for name, value in plan.flags if name == "vga"]
    is_off = chosen[-1] == "none" if chosen else plan.has("nodefaults")
    if is_off and not has_display_device(plan):
        plan.add("vga", "std")
        plan.changes.append("the standard video card, as there was none")
