"""All the probes, in the order in which they are reported."""

from wsbe.boot.check.probes import (
    delivery,
    drawing,
    edges,
    lasting,
    motion,
    reading,
    recovery,
    starting,
)

PROBES = (
    starting.ENABLED,
    starting.FIRST_MOVE,
    motion.DIRECTION,
    motion.SIGN,
    reading.WHEEL,
    reading.PACING,
    reading.KEYS,
    drawing.TRAILS,
    edges.EDGES,
    edges.WRAP,
    drawing.FLICKER,
    recovery.OUT_OF_STEP,
    recovery.LOST_BYTE,
    recovery.STRAY_ACK,
    recovery.OVERFLOW,
    recovery.HALF_PACKET,
    recovery.HOT_PLUG,
    delivery.DELIVERY,
    lasting.LAG,
    lasting.SOAK,
    delivery.KEYS_READ,
)
