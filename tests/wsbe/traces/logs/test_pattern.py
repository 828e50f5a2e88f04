import pytest

from fakeos.errors import InputError
from tests.support.trace_texts import info_of
from wsbe.traces import open_trace


@pytest.fixture
def log(tmp_path):
    def save(text):
        (tmp_path / "log").write_text(text)
        return tmp_path / "log"

    return save


@pytest.mark.parametrize(
    ("pattern", "text"),
    [
        ("m {b0:x} {b1:x} {b2:x}", "boot\n[1.50] M 0x19  fb\t03 ok\n"),
        ("{b0:x} {b1:x} {b2:x}", "ps2 - 19 fb 03\n"),
        ("{b0:o} {b1:o} {b2:b}", "31 -5 +11\n"),
        (r"{} \n {byte}", "m\n19\nm\nfb\nm\n3\n"),
        ("{b2:d}/{b1:d}/{b0:b}", "3/-5/11001\n"),
        ("{b0:2x}{b1:2x}{b2:2x}", "19fb03\n"),
        ("got {byte:x}", "got 19 got fb\ngot ffffff03x\ngot 3\n"),
        ("{byte:x},{byte:x},{byte:x}", "19,fb,03\n"),
        ("^{byte:x}$", "mem 64\n[1.50] 19\n[1.51] fb\n2 cpus\n[1.52] 3\n"),
        ("rx {bytes}", "rx 19fb\nrx 03\n"),
        ("mouse: {b0:x} dx={dx:d} dy={dy_up:d}", "mouse: 9 dx=-5 dy=3\n"),
        ("{dx:d},{dy:d} {} L={left} R={right:d}", "at -5,-3 by pid 7 L=true R=false\n"),
        ("b={left}{right}{middle} {dx} {dy}", "b=100 -5 -3\n"),
        ("[{buttons}] {dx} {dy}", "[L--] -5 -3\n"),
        ("{buttons:x} {dx:x} {dy:x}", "01 fb fd\n"),
        ("{{x: {dx}, y: {dy}, b: {buttons}}}", "{x: 4294967291, y: -3, b: 1}\n"),
        ("{dx} {dy} {buttons:w}", "-2 -3\n-3 0 LEFT_BUTTON, right: released\n"),
        ("{buttons:w} at {dx} {dy}", "at -2 -3\nlmb at -3 0\n"),
        ("{buttons} {dx:u} {dy_up:u}", "1 251 3\n"),
        ("p={packet3:x}", "p=0x0003fb19\n"),
        ("p={packet4:d}", "p=260889\n"),
        (r"s {b0:x}\nx {b1:d}\ny {b2:d}", "y 9\ns 08\nx 7\ns 19\nx -5\ntick 7\ny 3\n"),
        ("({x:d}, {y:d}) {left:d}", "(100, 50) 0\n(95, 47) 1\n"),
    ],
)
def test_fields_and_formats(log, pattern, text):
    info = info_of(log(text), pattern=pattern)
    assert (info["dx"], info["dy"], *info["presses"].values()) == (-5, -3, 1, 0, 0)


@pytest.mark.parametrize(("field", "toward_the_user"), [("wheel", 2), ("wheel_up", -2)])
@pytest.mark.parametrize("start", ["{b0:x} {b1:d} {b2:d}", "{b0:x} {dx:d} {dy:d}"])
def test_wheels(log, start, field, toward_the_user):
    info = info_of(log("8 1 0 1\n8 0 0 1\n"), pattern=f"{start} {{{field}:d}}")
    assert info["wheel"] == toward_the_user


@pytest.mark.parametrize(
    ("start", "times"),
    [("{time:f} ", ("1.5", "1.75")), ("{time:d} ", ("50", "300")), ("", ("[1.50]", "[1.75]"))],
)
def test_times(log, start, times):
    path = log("".join(f"{time} m 1 2\n" for time in times))
    with open_trace(path, pattern=start + "m {dx} {dy}") as trace:
        assert [chunk.time for chunk in trace] == [0, 250_000]


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("m {flags:x}", "{flags} is not one of b0"),
        ("m {b0:x} {b1:x}", "it needs"),
        ("", "it needs"),
        ("{b0:x} {b1:x} {dy:d}", "it needs"),
        ("{dx:d} {dx:d} {dy:d}", "twice"),
        ("{byte:s}", "one of x, d, u, o, b"),
        ("{dx:w} {dy}", "one of x, d"),
        ("{byte:x", "a lone {"),
        ("a{} {} {} {} {} {byte}", "at most 4"),
        ("mouse {byte:x}", "no line matches.*'m 8 300 0'"),
        ("m {b0:d} {b1:d} {b2:d}", "line 1: .*'300' is not a byte"),
    ],
)
def test_refusals(log, pattern, message):
    with pytest.raises(InputError, match=message):
        info_of(log("m 8 300 0\n"), pattern=pattern)


def test_a_time_that_is_no_number_is_refused_with_its_line(log):
    with pytest.raises(InputError, match=r"line 2: it matches the pattern.*true"):
        info_of(log("5 m 1 2\ntrue m 1 2\n"), pattern="{time:d} m {dx} {dy}")
