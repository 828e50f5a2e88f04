"""The most stack that each function can use, with all that it calls.

The objects must come from `-fstack-usage -ffunction-sections`: the first gives each function's own
frame, and with the second every call is a relocation.
"""

import re
from collections import Counter, defaultdict
from functools import cache

from tests.support.toolchains import inspect

RETURN_ADDRESS = 8  # Not every compiler counts it.


def _function(symbol):
    """`plan`, from a section such as `.text.plan` or a clone such as `plan.isra.0`."""
    return re.sub(r"^\.text\.(unlikely\.)?", "", symbol).split(".")[0]


def stack_depths(objects):
    frames, calls = Counter(), defaultdict(set)
    for file in objects:
        for line in file.with_suffix(".su").read_text().splitlines():
            place, size, _ = line.split("\t")
            frames[file, _function(place.split(":")[-1])] += int(size) + RETURN_ADDRESS
        sections = inspect("objdump", "--reloc", file).split("RELOCATION RECORDS FOR [")
        for section in sections:
            if section.startswith(".text."):
                symbols = re.findall(r" R_\w+ +([\w.]+)", section)
                calls[file, _function(section.split("]")[0])] |= set(map(_function, symbols))
    public = {name: (file, name) for file, name in frames if name.startswith("wk_")}

    @cache
    def depth(file, name):
        callees = [
            (file, callee) if (file, callee) in frames else public.get(callee)
            for callee in calls[file, name] - {name}
        ]
        return frames[file, name] + max((depth(*it) for it in callees if it), default=0)

    return {name: depth(*place) for name, place in public.items()}
