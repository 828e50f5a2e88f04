"""SDL's input events as host events."""

from typing import Any

from fakeos.host import events as host
from fakeos.host.sdl import sdl2
from fakeos.host.viewport import Viewport
from fakeos.mouse import Button
from fakeos.scancodes import SCANCODES

BUTTONS = {
    sdl2.SDL_BUTTON_LEFT: Button.LEFT,
    sdl2.SDL_BUTTON_RIGHT: Button.RIGHT,
    sdl2.SDL_BUTTON_MIDDLE: Button.MIDDLE,
    sdl2.SDL_BUTTON_X1: Button.BACK,
    sdl2.SDL_BUTTON_X2: Button.FORWARD,
}

# fmt: off
SDL_NAMES = {
    "-": "MINUS", "=": "EQUALS", "[": "LEFTBRACKET", "]": "RIGHTBRACKET", "\\": "BACKSLASH",
    ";": "SEMICOLON", "'": "APOSTROPHE", "`": "GRAVE", ",": "COMMA", ".": "PERIOD", "/": "SLASH",
    "enter": "RETURN", "iso": "NONUSBACKSLASH", "numlock": "NUMLOCKCLEAR", "menu": "APPLICATION",
    "shift": "LSHIFT", "ctrl": "LCTRL", "alt": "LALT", "meta": "LGUI", "rmeta": "RGUI",
    "kp_add": "KP_PLUS", "kp_subtract": "KP_MINUS", "kp_decimal": "KP_PERIOD",
}
# fmt: on
KEYS = {getattr(sdl2, f"SDL_SCANCODE_{SDL_NAMES.get(key, key.upper())}"): key for key in SCANCODES}
"""Keys go by their place on the keyboard, as scancodes do, whatever the host's layout."""


def translate(event: Any, viewport: Viewport) -> list[host.HostEvent]:
    """What an `SDL_Event` means to the machine, which may be nothing."""
    captured = sdl2.SDL_GetRelativeMouseMode()
    match event.type:
        case sdl2.SDL_MOUSEMOTION if captured:
            return [host.MouseMoved(event.motion.xrel, event.motion.yrel)]
        case sdl2.SDL_MOUSEMOTION:
            return [host.PointerMoved(*viewport.to_screen(event.motion.x, event.motion.y))]
        case sdl2.SDL_MOUSEBUTTONDOWN | sdl2.SDL_MOUSEBUTTONUP if event.button.button in BUTTONS:
            move = host.PointerMoved(*viewport.to_screen(event.button.x, event.button.y))
            change = host.ButtonChanged(BUTTONS[event.button.button], bool(event.button.state))
            return [change] if captured else [move, change]
        case sdl2.SDL_MOUSEWHEEL if event.wheel.x or event.wheel.y:
            return [host.WheelTurned(-event.wheel.y, event.wheel.x)]
        case sdl2.SDL_KEYDOWN if event.key.keysym.scancode in KEYS:
            key, caps_lock = KEYS[event.key.keysym.scancode], event.key.keysym.mod & sdl2.KMOD_CAPS
            return [host.KeyPressed(key, bool(event.key.repeat), bool(caps_lock))]
        case sdl2.SDL_KEYUP if event.key.keysym.scancode in KEYS:
            return [host.KeyReleased(KEYS[event.key.keysym.scancode])]
        case sdl2.SDL_WINDOWEVENT if event.window.event == sdl2.SDL_WINDOWEVENT_FOCUS_LOST:
            return [host.FocusLost()]
        case sdl2.SDL_QUIT:
            return [host.Closed()]
    return []
