"""Messages for the terminal."""

import sys


def printable(text: str) -> str:
    """One line in which a user's text can neither move the cursor nor set colours."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def warn(message: str) -> None:
    print("wsbe:", printable(message), file=sys.stderr)


def counted(number: int, noun: str) -> str:
    """Such as "1 packet" or "1,200 packets"."""
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"
