import re
from dataclasses import astuple, fields

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tests.support import wire
from tests.support.tools import ROOT
from wsbe import InputError, Modifier, MouseButton
from wsbe.client.protocol import TYPES, Action, Create, CursorShape, encode, take
from wsbe.kernel.protocol import MAX_MESSAGE, ProtocolError

NUMBERS = st.integers(-(2**31), 2**31 - 1)
VALUES = {
    bool: st.booleans(),
    str: st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=40),
    Action: st.sampled_from(Action),
    CursorShape: st.sampled_from(CursorShape),
    MouseButton: st.integers(0, 31).map(MouseButton),
    Modifier: st.integers(0, 15).map(Modifier),
}
MESSAGES = st.one_of(
    st.builds(kind, *(VALUES.get(field.type, NUMBERS) for field in fields(kind)))
    for kind in TYPES.values()
).filter(lambda message: getattr(message, "buffers", 1) in (1, 2))


def decode(pieces):
    received, messages = bytearray(), []
    for piece in pieces:
        received += piece
        while message := take(received):
            messages.append(message)
        assert len(received) < MAX_MESSAGE
    return messages


@given(MESSAGES)
def test_the_bytes_are_those_of_an_independent_encoder(message):
    plain = [v.encode() if isinstance(v, str) else getattr(v, "value", v) for v in astuple(message)]
    assert encode(message) == wire.message(getattr(wire, type(message).__name__.upper()), *plain)


@given(st.lists(MESSAGES, max_size=8), st.integers(1, 50))
def test_messages_come_back_however_the_stream_is_cut(messages, step):
    data = b"".join(map(encode, messages))
    assert decode(data[at : at + step] for at in range(0, len(data), step)) == messages


@st.composite
def damaged(draw):
    data = bytearray(b"".join(map(encode, draw(st.lists(MESSAGES, min_size=1, max_size=3)))))
    for _ in range(draw(st.integers(1, 4))):
        data[draw(st.integers(0, len(data) - 1))] = draw(st.integers(0, 255))
    return bytes(data)


@given(st.binary(max_size=600) | damaged())
@example(wire.message(wire.MOUSE, 1, 0, 0, 0, 0, -(2**31), -1, 0, 0))
@example(wire.message(wire.KEY, 1, 0, 0, -99, b"", b""))
def test_any_bytes_give_messages_or_a_protocol_error_however_they_are_cut(data):
    def outcome(pieces):
        try:
            return decode(pieces)
        except ProtocolError as error:
            return str(error)

    assert outcome([data]) == outcome(data[at : at + 1] for at in range(len(data)))


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"\x01\x02\x02\x00", "513 bytes: the limit is 512"),
        (b"\x00\x00\x01\x00", "Hello cannot be 0 bytes"),
        (b"\x04\x00\x63\x00", "unknown type 99"),
        (wire.message(wire.HELLO, 1, 2), "Hello cannot be 12 bytes"),
        (wire.message(wire.REPLY, b"a", b"b"), "one NUL"),
        (b"\x05\x00\x07\x00a", "one NUL"),
        (wire.message(wire.MOUSE, 1, 8, *[0] * 7), "bad action"),
    ],
)
def test_a_malformed_message_is_named(data, words):
    with pytest.raises(ProtocolError, match=words):
        decode([data])


def test_the_longest_title_fills_a_message():
    assert len(encode(Create(1, 0, 0, 1, 1, True, "x" * 483))) == MAX_MESSAGE
    with pytest.raises(InputError, match="title of 484 bytes, where at most 483 fit"):
        encode(Create(1, 0, 0, 1, 1, True, "é" * 242))


def test_the_page_lists_every_message_with_its_fields():
    page = (ROOT / "docs" / "protocol.md").read_text()
    rows = re.findall(r"^\| (\d+) \| `(\w+)` \| ([^|]*) \|", page, re.MULTILINE)
    listed = {int(number): (name, re.findall(r"\w+", names)) for number, name, names in rows}
    assert listed.pop(wire.WRITE) == ("Write", ["window", "offset", "data"])
    assert listed == {
        number: (kind.__name__, [field.name for field in fields(kind)])
        for number, kind in TYPES.items()
    }
