"""Where wsbe keeps what it can make again."""

import os
from pathlib import Path


def cache_folder() -> Path:
    """It need not exist yet. Raises RuntimeError if the user has no home."""
    return Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "wsbe").expanduser().absolute()
