"""The rules for what QEMU would print or log: serial ports, the debug console, `-d` and `-D`.

QEMU gets none of the user's back ends. Each port writes to wsbe, which fills the user's files.
"""

import os
from dataclasses import replace

from wsbe.boot.qemu.flags.plan import Plan, Port
from wsbe.boot.qemu.flags.syntax import ON, Flag, Unusable, only

TERMINALS = ("stdio", "/dev/stdout", "/dev/stderr", "/dev/tty", "/dev/fd/1", "/dev/fd/2")
NOWHERE = ("null", "none", "vc", os.devnull)
HOST_BACKENDS = (
    *("socket", "tcp", "telnet", "tn3270", "websocket", "udp", "unix", "pty", "pipe", "serial"),
    *("parallel", "tty", "parport", "console", "con", "ringbuf", "memory", "msmouse", "wctablet"),
    *("braille", "testdev", "spicevmc", "spiceport", "qemu-vdagent", "dbus"),
)


def chardev(plan: Plan, flag: Flag) -> None:
    properties = flag.properties("backend")
    backend = properties.get("backend", "")
    if backend == "file":
        port = _to_file(flag, properties.get("path", ""), properties.get("append") in ON)
    else:
        port = _to_backend(plan, backend)
    if "logfile" in properties and not port.file:
        copy = _to_file(flag, properties["logfile"], properties.get("logappend") in ON)
        port = copy._replace(is_logged=port.is_logged or copy.is_logged)
    plan.chardevs[properties.get("id", "")] = port


def serial(plan: Plan, flag: Flag) -> None:
    if flag.value != "none":
        plan.serial_ports.append(destination(plan, flag))


def parallel(plan: Plan, flag: Flag) -> None:
    is_none = flag.value == "none"
    plan.add("parallel", "none" if is_none else f"chardev:{connect(plan, destination(plan, flag))}")


def debug_console(plan: Plan, flag: Flag) -> None:
    """`-debugcon` itself cannot refer to a `-chardev`, so it becomes the device that it adds."""
    name = connect(plan, destination(plan, flag))
    plan.add("device", {"driver": "isa-debugcon", "chardev": name})


def add_serial_ports(plan: Plan) -> None:
    """The first is always there, and is wsbe's serial log."""
    first, *others = plan.serial_ports or [Port()]
    for port in (first._replace(is_logged=True), *others):
        plan.add("serial", f"chardev:{connect(plan, port)}")


def connect(plan: Plan, port: Port) -> str:
    """Return the id of a new character device that leads there."""
    name = f"wsbe-port{len(plan.ports)}"
    plan.ports[name] = port
    return name


def named(plan: Plan, name: str) -> Port:
    if name not in plan.chardevs:
        raise Unusable(f"no -chardev has the id {name}")
    return plan.chardevs[name]


def destination(plan: Plan, flag: Flag) -> Port:
    """Read the short form of a back end, such as stdio, mon:stdio or file:serial.log."""
    backend, _, rest = flag.value.partition(":")
    if backend == "mon":
        return destination(plan, replace(flag, value=rest))
    if backend == "chardev":
        return named(plan, rest)
    return _to_file(flag, rest) if backend == "file" else _to_backend(plan, backend)


def _to_backend(plan: Plan, backend: str) -> Port:
    if backend in TERMINALS or backend in NOWHERE:
        return Port(is_logged=backend in TERMINALS)
    if backend not in HOST_BACKENDS and not backend.startswith("/dev/"):
        raise Unusable(f"wsbe does not know the back end {backend}")
    plan.dropped.append(f"the back end {backend}")
    return Port()


def _to_file(flag: Flag, name: str, appends: bool = False) -> Port:
    path = flag.source.folder / name
    if path.is_dir():
        raise Unusable(f"{path} is a folder")
    if name in TERMINALS or (path.exists() and not path.is_file()):
        return Port(is_logged=name not in NOWHERE)
    if not path.parent.is_dir():
        raise Unusable(f"the folder {path.parent} does not exist")
    return Port(file=path, appends=appends)


def log_items(plan: Plan, flag: Flag) -> None:
    items = [item for item in flag.value.split(",") if item]
    if {"help", "?", "tid", "trace:help"} & set(items):
        raise Unusable("wsbe reads QEMU's log, which must be one file")
    plan.log_items += items


def trace(plan: Plan, flag: Flag) -> None:
    """`-trace X` is `-d trace:X`."""
    properties = only(flag.properties("enable"), ("enable", "file"))
    if "enable" in properties:
        log_items(plan, replace(flag, value=f"trace:{properties['enable']}"))
    if "file" in properties:
        log_file(plan, replace(flag, value=properties["file"]))


def log_file(plan: Plan, flag: Flag) -> None:
    plan.log_file = _to_file(flag, flag.value).file


def drop_unread_log(plan: Plan) -> None:
    """Logging interrupts is slow, and on the terminal it would bury the verdict."""
    if plan.log_items and not plan.log_file:
        plan.dropped.append("-d, which needs -D FILE")
        plan.log_items.clear()
