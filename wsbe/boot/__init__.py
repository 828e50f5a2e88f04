"""A user's own OS, unmodified, in QEMU: `Machine` is the PC, and `BootedSystem` plays on it."""
