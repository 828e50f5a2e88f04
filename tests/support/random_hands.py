"""Seeded random input for a scene. It aims at things, so most of it has an effect."""

import random
from contextlib import suppress

import wsbe
from fakeos.scancodes import SCANCODES
from wsbe.play.recorder import recording
from wsbe.traces.formats.chunk import Header

BUTTONS = ["left"] * 8 + ["right", "middle", "back"]


def write_trace(path, seed, gestures, mode, theme, scene="portable"):
    with wsbe.Simulator(mode, scene, theme=theme) as sim, path.open("wb") as file:
        hand = (Hand if scene == "portable" else WidgetHand)(sim, random.Random(seed))
        with recording(sim, file, Header()):
            for _ in range(gestures):
                hand.do_something()


class Hand:
    def __init__(self, sim, chance):
        self.sim, self.chance = sim, chance
        self.mouse, self.keyboard, self.desktop = sim.mouse, sim.keyboard, sim.desktop
        self._deck = []

    def do_something(self):
        """Gestures are dealt from a deck, so that a short trace has one of each too."""
        if not self._deck:
            self._deck = self.gestures()
            self.chance.shuffle(self._deck)
        self._deck.pop()()
        if self.chance.random() < 0.3:
            self.sim.wait(0.7)

    def gestures(self):
        return [
            *(self.drag, self.snap, self.snap, self.resize, self.resize, self.double_click),
            *(self.click_frame, self.click_frame, self.click_button, self.click_button),
            *(self.switch, self.switch, self.type, self.mash, self.scroll, self.fumble),
        ]

    def aim(self, *words):
        """Point at an element that has one of these words in its name, if one can be hit."""
        elements = [each for window in self.desktop.windows for each in window.walk()]
        self.chance.shuffle(elements)
        for element in elements:
            if any(word in element.name for word in words):
                with suppress(wsbe.InputError):
                    return self.mouse.move_to(element)
        return self.mouse.move_to(self.anywhere())

    def anywhere(self):
        return self.chance.randrange(self.desktop.width), self.chance.randrange(self.desktop.height)

    def carry(self, *places):
        """Drag through some places. Now and then the other hand interferes."""
        self.mouse.press()
        for place in places:
            self.mouse.move_by(self.chance.randint(-9, 9), self.chance.randint(-9, 9))
            self.mouse.move_to(place, steps=2)
            if self.chance.random() < 0.15:
                self.chance.choice([self.switch, self.fumble])()
        self.mouse.release()

    def drag(self):
        self.aim("title")
        self.carry(self.anywhere(), self.anywhere())

    def snap(self):
        self.aim("title")
        x, y = self.anywhere()
        self.carry(*self.chance.sample([(0, y), (self.desktop.width, y), (x, 0), (x, y)], 2))

    def resize(self):
        self.aim("edge", "corner")
        self.carry(self.anywhere(), self.anywhere())

    def double_click(self):
        self.aim("title")
        self.mouse.click()
        self.mouse.move_by(self.chance.choice([0, 0, 4, 5]), 0)
        self.sim.wait(self.chance.choice([0, 0, 0.3, 0.7]))
        self.mouse.click()

    def click_frame(self):
        self.aim("close", "maximize", "minimize")
        self._click_or_back_out()

    def click_button(self):
        self.aim("Say hello", "Show the console")
        self._click_or_back_out()

    def _click_or_back_out(self):
        button = self.chance.choice(BUTTONS)
        self.mouse.press(button)
        for dy in self.chance.choice([(), (), (), (30,), (30, -30)]):
            self.mouse.move_by(0, dy)
        self.mouse.release(button)

    def switch(self):
        held = self.chance.choice(["alt", "alt", "ctrl"])
        self.keyboard.press(held)
        for _ in range(self.chance.randint(1, 4)):
            self.keyboard.tap(*self.chance.choice([["tab"], ["tab"], ["shift", "tab"]]))
        self.keyboard.release(held)

    def type(self):
        self.aim("console")
        self.mouse.click()
        self.keyboard.type("".join(self.chance.choices("aB ~éő\b\t\n\n\n\n\n\n", k=14)))

    def mash(self):
        keys = [*SCANCODES, *["ralt", "shift", "capslock", "'", "6"] * 5]
        for _ in range(4):
            self.keyboard.tap(*self.chance.sample(keys, 2))

    def scroll(self):
        self.aim("console")
        self.mouse.scroll(-self.chance.randint(1, 4))
        self.mouse.scroll(self.chance.randint(0, 2))

    def fumble(self):
        """Buttons that overlap, wherever the pointer happens to be."""
        buttons = self.chance.sample(["left", "right", "middle", "forward"], 2)
        for change in (self.mouse.press, self.mouse.release):
            for button in self.chance.sample(buttons, 2):
                change(button)
                self.mouse.move_by(self.chance.randint(-20, 20), self.chance.randint(-20, 20))


class WidgetHand(Hand):
    """For a scene of widgets, with a taskbar."""

    def gestures(self):
        mine = [self.launch, self.launch, self.browse, self.walk, self.pull, self.edit, self.edit]
        return [*super().gestures(), *mine, *[self.click_button] * 3, self.scroll, self.select]

    def aim_at(self, *kinds):
        """Point at any pixel of an element of one of these classes, if one can be hit."""
        elements = [each for window in self.desktop.stack.windows for each in window.walk()]
        self.chance.shuffle(elements)
        for element in elements:
            if any(kind.__name__ in kinds for kind in type(element).__mro__):
                with suppress(wsbe.InputError):
                    self.mouse.move_to(element)
                    x, y, width, height = element.screen_rect
                    if self.chance.random() < 0.5:
                        across, down = self.chance.randrange(width), self.chance.randrange(height)
                        self.mouse.move_to(self.desktop.bounds.nearest(x + across, y + down))
                    return

    def click_button(self):
        self.aim_at("Pressable")
        self._click_or_back_out()
        if self.chance.random() < 0.3:
            self.mouse.click()

    def launch(self):
        self.aim_launcher()
        self.mouse.click()
        for _ in range(self.chance.randint(1, 5)):
            self.aim_at("MenuEntry")
        self.mouse.click()

    def aim_launcher(self):
        (taskbar,) = (each for each in self.desktop.stack.windows if each.title == "taskbar")
        with suppress(wsbe.InputError):
            self.mouse.move_to(taskbar.find("launcher"))

    def browse(self):
        self.aim_launcher()
        self.mouse.click()
        self.tap_some(8, "down", "down", "up", "right", "right", "left", "tab", "enter", "escape")

    def walk(self):
        keys = "tab", "tab", "shift+tab", "space", "enter", "down", "up", "pagedown", "end", "home"
        self.tap_some(8, *keys, "escape", "pageup")

    def pull(self):
        self.aim_at("Thumb", "ScrollBar", "Slider", "TextField", "Window")
        x, y = self.sim.pointer
        near = x + self.chance.randint(-60, 60), y + self.chance.randint(-60, 60)
        self.carry(self.desktop.bounds.nearest(*near))

    def select(self):
        self.aim_at("ListView", "TextField", "Icon")
        self.mouse.click()
        self.mouse.click()

    def type(self):
        self.aim_at("TextField")
        if self.chance.random() < 0.7:
            self.mouse.click()
        self.keyboard.type("".join(self.chance.choices("aWj. _~éő\b\n", k=14)))

    def edit(self):
        self.aim_at("TextField")
        self.mouse.click()
        for _ in range(8):
            held = self.chance.choice(["", "", "ctrl+", "shift+", "ctrl+shift+"])
            moves = (held + key for key in ("left", "left", "right", "home", "end", "backspace"))
            self.tap_some(1, *moves, held + "delete", "ctrl+a", "ctrl+c", "ctrl+x", "ctrl+v", "k")

    def scroll(self):
        self.aim_at("Scrollable")
        if turned := self.chance.random() < 0.3:
            self.keyboard.press("shift")
        self.mouse.scroll(self.chance.randint(1, 4))
        self.mouse.scroll(-self.chance.randint(0, 2))
        if turned:
            self.keyboard.release("shift")

    def tap_some(self, count, *chords):
        for chord in self.chance.choices(chords, k=count):
            self.keyboard.tap(*chord.split("+"))
