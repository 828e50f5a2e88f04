"""Names a machine by its hardware, so that a hash file can say where it was made."""

from wsbe.boot.qemu.flags.plan import Plan
from wsbe.boot.qemu.flags.syntax import Properties

UNNAMED = ("romfile", "file", "ioeventfd", "vapic")
"""Properties that hold a path, or that make no difference to an OS."""


def machine_name(plan: Plan) -> str:
    """Such as "q35 2048m uefi cpu=max e1000e ide-disk". It holds no path, and no name of a file.

    It leaves out what is usual, and is the same in whichever order or form the flags come.
    """
    settings: Properties = {}  # Of each, the last that is given counts.
    devices = []
    for name, value in plan.flags:
        match name, value:
            case "cpu" | "vga" | "smp" | "rtc" | "seed", str():
                settings[name] = value
            case "machine" | "icount", dict():
                settings |= value
            case "global", dict() if value["property"] not in UNNAMED:
                settings[f"{value['driver']}.{value['property']}"] = value["value"]
            case "drive", dict() if value.get("if") not in ("none", "pflash"):
                devices.append(_drive(value))
            case "device", dict():
                devices.append(value["driver"])
            case "usb" | "no-acpi", _:
                devices.append(name)
    usual = {"cpu": "qemu64", "vga": "std", "smp": "1", "shift": "3", "sleep": "off", "seed": "1"}
    unusual = [
        f"{key}={value}"
        for key, value in settings.items()
        if value != usual.get(key)
        and key not in ("type", "pcspk-audiodev", "memory-backend", "pflash0", "pflash1")
    ]
    words = [plan.board, f"{plan.memory >> 20}m", *(["uefi"] if plan.is_uefi else [])]
    words += [*sorted(unusual), *sorted(devices), *([] if plan.has("nodefaults") else ["defaults"])]
    # A hash file ignores case, and takes "#" for the start of a comment.
    return " ".join(" ".join(words).lower().replace("#", "").split())


def _drive(properties: Properties) -> str:
    interface = properties.get("if", "ide")
    if interface == "floppy":
        return interface
    return f"{interface}-{'cd' if properties.get('media') == 'cdrom' else 'disk'}"
