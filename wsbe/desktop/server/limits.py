"""What clients may take of the host. The protocol's own limits are in native/server/rules.c."""

KIB, MIB = 1 << 10, 1 << 20

CLIENTS = 512
SPARE_DESCRIPTORS = 2
"""How many descriptors a client may send ahead of the requests that use them."""
DESCRIPTORS = 1024 + CLIENTS * (1 + SPARE_DESCRIPTORS)
"""Each window holds one more."""

UNREAD_NOTED = 64 * KIB
UNREAD = 1 * MIB
FLOOD_TURNS = 3
"""A client floods if so many pumps in a row leave some of its requests waiting."""

WORK_A_PUMP = 256_000_000
"""In pixels copied, as the rules count a client's work."""
