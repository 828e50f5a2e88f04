"""The whole emulated machine."""

from fakeos.clock import Clock
from fakeos.framebuffer import Framebuffer
from fakeos.keyboard import Keyboard
from fakeos.mouse import Mouse


class Machine:
    """What an operating system finds when it boots: a screen, a mouse, a keyboard and a clock."""

    def __init__(self, framebuffer: Framebuffer) -> None:
        self.framebuffer = framebuffer
        self.mode = framebuffer.mode
        self.clock = Clock()
        self.mouse = Mouse()
        self.keyboard = Keyboard()
