"""Nothing but the background and the cursor: a desktop for clients to fill."""

from wsbe import Desktop


def build(desktop: Desktop) -> None:
    """A new desktop is empty already."""
