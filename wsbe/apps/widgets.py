"""One of each widget, wired together."""

from wsbe import (
    Button,
    Checkbox,
    Column,
    Desktop,
    Label,
    Row,
    Slider,
    TextField,
    Window,
    stretched,
)


def open_window(desktop: Desktop, x: int, y: int) -> Window:
    window = desktop.create_window(x, y, 320, 252, title="Widgets")

    def greet(_: object = None) -> None:
        text = f"Hello, {name.text or 'world'}"
        greeting.text = text.upper() + "!" if shout.checked else text

    def fade(opacity: float) -> None:
        window.opacity = opacity

    def reset() -> None:
        name.text, shout.checked, opacity.value, window.opacity = "", False, 1, 1
        greet()

    greeting = Label("Hello, world", size=20, bold=True, name="greeting")
    name = TextField(on_change=greet, placeholder="Your name")
    shout = Checkbox("Shout", on_change=greet)
    opacity = Slider(1, 0.3, 1, fade, name="opacity")
    keys = ["F1 index", "F2 damage", "F3 packets"]
    hint = "  ·  ".join(keys)
    if desktop.theme.font().width(hint) > window.content.width - 26:  # A wide font has less room.
        hint = " · ".join(keys)
    buttons = [Button("Reset", reset), Button("Done", window.close, primary=True)]
    window.add(
        Column(
            greeting,
            name,
            shout,
            Row(Label("Opacity"), stretched(opacity)),
            stretched(Label(hint, color=desktop.theme.TEXT_MUTED)),
            Row(*map(stretched, buttons)),
            padding=12,
        )
    )
    return window
