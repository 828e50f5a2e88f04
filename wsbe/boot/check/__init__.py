"""`wsbe check`: finds the cursor of an OS in QEMU, and tries the classic mouse faults on it."""
