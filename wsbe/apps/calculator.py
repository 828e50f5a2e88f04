"""A pocket calculator. Its buttons and the keyboard press the same keys."""

from decimal import Context, Decimal, DecimalException
from functools import partial

from wsbe import Button, Column, Desktop, KeyDown, Label, Row, Window, stretched

DIGITS = 10
ARITHMETIC = Context(prec=DIGITS, Emax=99, Emin=-99)
OPERATIONS = {
    "+": ARITHMETIC.add,
    "−": ARITHMETIC.subtract,
    "×": ARITHMETIC.multiply,
    "÷": ARITHMETIC.divide,
}
KEYPAD = [["C", "Del", "±", "÷"], [*"789×"], [*"456−"], [*"123+"], [*"0.%="]]
SPELLINGS = {"-": "−", "*": "×", "/": "÷", ",": ".", "c": "C", "escape": "C", "backspace": "Del"}
SPELLINGS |= {"enter": "=", "kp_enter": "="}


class Calculator(Column):
    def __init__(self) -> None:
        self.display = Label("0", size=26, align="right", name="display")
        rows = [stretched(Row(*map(self.button, row), gap=6)) for row in KEYPAD]
        super().__init__(self.display, *rows, gap=6, padding=8, name="calculator")
        self.pending: tuple[Decimal, str] | None = None
        self.typing = False
        self.has_operand = False

    def button(self, key: str) -> Button:
        return stretched(Button(key, partial(self.press, key), primary=key == "=", size=16))

    def on_key_down(self, event: KeyDown) -> None:
        key = event.text or event.key
        key = SPELLINGS.get(key, key)
        if any(key in row for row in KEYPAD):
            self.press(key)

    def press(self, key: str) -> None:
        try:
            self.display.text = self.answer(key, self.display.text.replace("Error", "0"))
        except DecimalException:
            self.display.text, self.pending, self.typing = "Error", None, False

    def answer(self, key: str, shown: str) -> str:
        """What the display shows after a key."""
        if key in "0123456789.":
            entry = shown if self.typing else "0"
            self.typing = self.has_operand = True
            if key == ".":
                return entry if "." in entry else entry + "."
            return (
                entry[:-1] + key
                if entry in ("0", "-0")
                else (entry + key)[: max(DIGITS, len(entry))]
            )
        if key == "Del":
            return (shown[:-1].rstrip("-") or "0") if self.typing else shown
        if key == "±" and self.typing:
            return shown[1:] if shown[0] == "-" else "-" + shown
        value, self.typing = Decimal(shown), False
        if key == "C":
            value, self.pending = Decimal(0), None
        elif key in "±%":
            value, self.has_operand = ARITHMETIC.divide(value, -1 if key == "±" else 100), True
        else:
            if self.pending and self.has_operand:
                value = OPERATIONS[self.pending[1]](self.pending[0], value)
            self.pending, self.has_operand = None if key == "=" else (value, key), False
        value = ARITHMETIC.plus(value).normalize()
        return f"{value:f}" if len(f"{abs(value):f}") <= DIGITS + 2 else f"{value:e}"


def open_window(desktop: Desktop, x: int, y: int) -> Window:
    window = desktop.create_window(x, y, 256, 300, title="Calculator")
    window.add(Calculator()).focus()
    return window
