"""Nothing but the background and the cursor: a desktop for clients to fill."""

from wsbe.desktop.desktop import Desktop


def build(desktop: Desktop) -> None:
    """A new desktop is empty already."""
