"""A user who does anything at all."""

import wsbe

KEYS = "tab tab enter space escape backspace delete left right up down home end a c v x 1 0 / = ."
MODIFIERS = ["shift", "ctrl", "alt", "ralt"]


def aim(sim, rng):
    """A point on some element, as blind luck would seldom find the small ones."""
    windows = [window for window in sim.desktop.stack.windows if window.visible]
    if windows and rng.random() < 0.8:
        window = rng.choice([*windows, *windows[-1:] * len(windows)])
        elements = [each for each in window.walk() if isinstance(each, wsbe.Element)]
        x, y, width, height = rng.choice(elements).screen_rect
        return x + rng.randint(0, width), y + rng.randint(0, height)
    return rng.randint(-40, sim.desktop.width + 40), rng.randint(-40, sim.desktop.height + 40)


def act(sim, rng):
    mouse, keyboard = sim.mouse, sim.keyboard
    button = rng.choice(["left"] * 6 + ["right", "middle", "back"])
    actions = [
        lambda: mouse.move_to(*aim(sim, rng)),
        lambda: mouse.move_by(rng.randint(-9, 9), rng.randint(-9, 9)),
        lambda: mouse.click(*aim(sim, rng), button),
        lambda: mouse.double_click(),
        lambda: mouse.drag(aim(sim, rng), aim(sim, rng), button, rng.randint(1, 4)),
        lambda: (mouse.press if rng.random() < 0.2 else mouse.release)(button),
        lambda: [mouse.release(each) for each in ("left", "right", "middle")],
        lambda: mouse.scroll(rng.randint(-2, 2), rng.randint(-1, 1)),
        lambda: keyboard.tap(rng.choice(KEYS.split())),
        lambda: keyboard.tap(rng.choice(MODIFIERS), rng.choice(KEYS.split())),
        lambda: sim.wait(rng.random()),
    ]
    if rng.random() < 0.01:
        sim.feed(rng.randbytes(7) + b"\xaa\x00" * 2)
    rng.choice(actions)()
