"""What clients may take. The sizes of a message and of a window are in `wsbe.client.protocol`."""

KIB, MIB = 1 << 10, 1 << 20

CLIENTS = 512
WINDOWS_A_CLIENT = 256
WINDOWS_IN_ALL = 2048
MEMORY_A_CLIENT = 256 * MIB
MEMORY_IN_ALL = 2048 * MIB
COORDINATE = 1_000_000
WINDOW_PIXELS = 2048 * 2048
"""The most pixels in a window, unless the screen has more. A present cannot be split,
so this bounds the longest pump."""

SPARE_DESCRIPTORS = 2
"""How many descriptors a client may send ahead of the requests that use them."""
DESCRIPTORS = 1024 + CLIENTS * (1 + SPARE_DESCRIPTORS) + WINDOWS_IN_ALL

UNREAD_NOTED = 64 * KIB
UNREAD = 1 * MIB
HALF_MESSAGE_SECONDS = 5
FLOOD_TURNS = 3
"""A client floods if so many pumps in a row leave some of its requests waiting."""

# Work is counted in pixels copied, not in time, so that a script always gives the same frames.
WORK_A_REQUEST = 50_000
WORK_A_WINDOW = 2_000_000
WORK_A_NEW_PIXEL = 32
WORK_A_CLIENT = 8_000_000
"""In one pump: this much on new memory, and as much again on all else."""
WORK_A_PUMP = 256_000_000
