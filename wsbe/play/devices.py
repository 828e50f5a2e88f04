"""The emulated mouse and keyboard that a script or the live window works."""

from collections.abc import Callable

from fakeos.keyboard import Keyboard
from fakeos.mouse import Mouse
from fakeos.mouse_commands import KNOCKS, Command


class Devices:
    """A five-button wheel mouse and a keyboard, set up as a driver would. Their bytes go on."""

    def __init__(self, on_mouse: Callable[[bytes], None], on_key: Callable[[bytes], None]) -> None:
        self.mouse, self.keyboard = Mouse(), Keyboard()
        for rate in (*KNOCKS[3], *KNOCKS[4]):
            self.mouse.write(Command.SET_SAMPLE_RATE)
            self.mouse.write(rate)
        self.mouse.write(Command.ENABLE_REPORTING)
        self.mouse.port.clear()  # The acknowledgements are no input.
        self.mouse.port.listen(on_mouse)
        self.keyboard.port.listen(on_key)
