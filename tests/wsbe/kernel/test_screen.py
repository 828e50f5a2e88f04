from fakeos.framebuffer import Framebuffer
from fakeos.video import Mode
from wsbe import Rect
from wsbe.kernel.screen import Look, Screen


def test_a_layer_is_lowered_hidden_and_found():
    framebuffer = Framebuffer(Mode.parse("640x480x32"))
    screen, area = Screen(framebuffer, 0), Rect(0, 0, 9, 9)
    red, blue = (screen.add(Look(area, color, input=area)) for color in (0xFFFF0000, 0xFF0000FF))

    def showing():
        screen.compose()
        return screen.hit(5, 5) >> 16, framebuffer.to_rgb()[5, 5].tolist()

    screen.lower(blue)
    assert showing() == (red, [255, 0, 0])
    screen.hide(red)
    screen.move(red, -2, 3)
    assert showing() == (blue, [0, 0, 255])
    assert screen.where(red) == (-2, 3, 9, 9)
    screen.show(red)
    assert showing() == (red, [255, 0, 0])
