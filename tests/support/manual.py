"""Reads the manual's examples and headings."""

import re
import shlex

BLOCK = re.compile(r"^```(\w*).*?\n(.*?)^```", re.DOTALL | re.MULTILINE)


def every_block(page):
    """The language and the text of each block of code, from top to bottom."""
    return BLOCK.findall(page.read_text())


def blocks(page, language):
    return [text for kind, text in every_block(page) if kind == language]


def commands(block):
    return [shlex.split(line, comments=True) for line in block.splitlines()]


def anchors(page):
    """What may follow the # of a link to this page, as GitHub makes it from a heading."""
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}
