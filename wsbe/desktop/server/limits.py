"""What clients may take of the host. The protocol's own limits are in native/server/rules.c."""

KIB, MIB = 1 << 10, 1 << 20

CLIENTS = 512
SPARE_DESCRIPTORS = 2
"""How many descriptors a client may send ahead of the requests that use them."""
DESCRIPTORS = 1024 + CLIENTS * (1 + SPARE_DESCRIPTORS)
"""The descriptors that the server needs, besides one for each window."""

UNREAD_NOTED = 64 * KIB
UNREAD = 1 * MIB
"""A client that leaves so many bytes unread is dropped. At `UNREAD_NOTED` there is a warning."""
FLOOD_TURNS = 3
"""A client floods if so many pumps in a row leave some of its requests waiting."""

WORK_A_PUMP = 256_000_000
"""A pump gives no more turns after this much work, which the rules count in pixels copied."""
