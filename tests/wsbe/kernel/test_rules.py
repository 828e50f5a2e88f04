"""The rules that both sides' widgets call, against their plain statements in Python."""

import math
import re
from fractions import Fraction

from hypothesis import given
from hypothesis import strategies as st

from wsbe.kernel import rules
from wsbe.kernel.editor import Clipboard, Editor

CTRL = 2


@given(st.text("aé_7 .€ж\u0301\U0001f600\0", max_size=12))
def test_ctrl_and_an_arrow_stop_at_the_ends_of_words(text):
    editor, words = Editor(), [word.span() for word in re.finditer(r"\w+", text)]
    editor.replace_all(text)
    for key, stops in (("left", [0, *(s for s, _ in words)]), ("right", [e for _, e in words])):
        seen = set()
        for _ in text or " ":
            editor.press(key, CTRL, "", Clipboard())
            seen.add(editor.caret)
        assert seen == {*stops, 0 if key == "left" else len(text)}


@given(st.integers(1, 2000), st.integers(1, 10**12), st.integers(-50, 2050))
def test_a_thumb_is_where_its_offset_says(view, hidden, start):
    length = min(view, max(24, view * view // (view + hidden)))
    offset = rules.offset_at_thumb(start, view + hidden, view)
    assert offset == min(max(round(Fraction(start * hidden, max(1, view - length))), 0), hidden)
    assert rules.thumb_span(offset, view + hidden, view) == (
        (view - length) * offset // hidden,
        length,
    )


@given(
    st.lists(st.tuples(st.integers(0, 300), st.sampled_from([1, 2, 0.1, 0.7, 1 / 3])), min_size=1),
    st.integers(-10, 3000),
)
def test_room_is_shared_as_exact_fractions_share_it(children, room):
    lengths, shares = map(list, zip(*children, strict=True))
    got = rules.share_room(lengths, shares, room)
    exact = [Fraction(share).limit_denominator(100) for share in shares]
    total = sum(exact)
    for child in sorted(range(len(exact)), key=lambda child: -lengths[child] / exact[child]):
        lengths[child] = max(lengths[child], math.floor(room * exact[child] / total))
        room, total = room - lengths[child], total - exact[child]
    assert got == lengths
