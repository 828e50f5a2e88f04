"""Reads the recordings of QEMU's PS/2 devices. tests/data/ps2/README.md has their format."""

from tests.support.tools import DATA


def read_cases(name):
    """Each case's lines, as the words of the stimulus and the reply (None if left unread)."""
    cases = {}
    for line in (DATA / "ps2" / name).read_text().splitlines():
        stimulus, arrow, reply = line.partition("->")
        match stimulus.split():
            case [] | ["#", *_] | ["cfg", _]:
                pass
            case ["case", title]:
                steps = cases[title] = []
            case ["hold", *words] | words:
                steps.append((words, bytes.fromhex(reply) if arrow else None))
    return cases


def drain(device):
    return device.port.read()


def replay(device, steps, act):
    """The device's replies to a case, and QEMU's, in hex. `act` applies an input event."""
    ours, qemus = [], []
    for (kind, *words), reply in steps:
        if kind in ("aux", "kbd"):
            device.write(int(words[0], 16))
        elif kind != "read":
            act(device, words)
        if reply is not None:
            ours.append(drain(device).hex(" "))
            qemus.append(reply.hex(" "))
    return ours, qemus


def departures(ours, qemus):
    """Our replies where they are not QEMU's."""
    return [our for our, qemu in zip(ours, qemus, strict=True) if our != qemu]
