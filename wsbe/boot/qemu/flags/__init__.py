"""Turns the flags that an author gives QEMU into flags that are safe and repeatable.

`table.py` names every flag that wsbe knows, and the rule that keeps, rewrites or drops it. The
rules are in `board.py`, `devices.py`, `disks.py` and `ports.py`, and each adds to one `Plan`.

Nothing passes because it is not known to be harmful. Each rule reads its flag into properties, and
writes out only what it understands. So QEMU writes no file of the user's, opens no port, reaches no
network and starts no program.
"""

from wsbe.boot.qemu.flags.naming import machine_name
from wsbe.boot.qemu.flags.plan import Plan, Port
from wsbe.boot.qemu.flags.syntax import Source, escaped
from wsbe.boot.qemu.flags.table import rewrite

__all__ = ["Plan", "Port", "Source", "escaped", "machine_name", "rewrite"]
