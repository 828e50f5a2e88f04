"""Makes up rounds from a seed, and learns from their pictures where to aim.

Most of a screen is background, so the monkey prefers *details*: pixels next to another colour, as
on a button or a title bar. A place has *answered* if an action there changed the screen. The monkey
comes back to those, and goes on to the details that appeared, so it finds its way down a menu.
"""

from collections.abc import Mapping, Sequence
from random import Random
from string import ascii_lowercase, digits
from typing import NamedTuple, TypeVar

import numpy as np

from fakeos.clock import MILLISECOND
from fakeos.mouse import Button
from fakeos.scancodes import SCANCODES
from wsbe.boot.monkey.actions import (
    Action,
    Click,
    Corner,
    Drag,
    Key,
    Move,
    Performer,
    Place,
    Scroll,
)
from wsbe.boot.monkey.controls import Controls
from wsbe.boot.qemu.machine import Machine
from wsbe.boot.screen.animation import Animation
from wsbe.boot.screen.picture import Mask, Picture, differences, take_picture
from wsbe.boot.screen.trials import Trials
from wsbe.boot.trial import trial

ROUND_EVENTS = (200, 400, 400, 1_200)
"""Short rounds soon get out of a dead end, and long ones fill the OS's tables."""
ROUND_GROWTH = 50
"""The first rounds are shorter still, so that there is soon something to learn from."""
CORNER_EVERY = 12
LONG_RUNS = {20: 4, 70: 2, 140: 1, 270: 4, 530: 1, 1_050: 0.5}
"""Counts that pass the usual sizes of a buffer, each with its weight."""
TEXT_KEYS = [*ascii_lowercase, *digits, "space", "/", ".", "-"]
EDITING_KEYS = ["enter", "backspace", "delete", "tab", "escape", "up", "down", "left", "right"]
MODIFIERS = ["shift", "ctrl", "alt", "meta"]
ALL_KEYS = [key for key in SCANCODES if key not in (*MODIFIERS, "pause")]
"""Pause has no release, and its prefix would make most drivers misread the keys that follow."""

THUMBNAIL_WIDTH = 640
IDLE_TIMES = [n * 97 * MILLISECOND for n in range(12)]
MOST_DETAILS, NEAR = 200, 6
LEAST_CONTRAST = 24
"""How much a detail differs from its neighbour, out of 255. A gradient's steps are smaller."""
CELL = 24
"""Places within one square of this size count as one."""
LONGEST_ROUTE = 4

T = TypeVar("T")


def take_thumbnail(machine: Machine) -> Picture:
    """A round keeps a picture of each action, so those of a large screen are thinned out."""
    picture = take_picture(machine)
    step = _thinning(picture.shape[1])
    return picture[::step, ::step].copy()


def _thinning(width: int) -> int:
    return -(-width // THUMBNAIL_WIDTH)


class Answer(NamedTuple):
    route: tuple[Move, ...]
    """The action that was answered, after those that had brought its place onto the screen."""
    details: list[Place]
    """What appeared."""


class Chooser:
    def __init__(self, seed: int, controls: Controls, ready: Trials) -> None:
        self._random, self._controls = Random(seed), controls
        self._step = _thinning(controls.screen.width)
        idle = trial(ready.machine, ready.start, (), IDLE_TIMES, camera=take_thumbnail).pictures
        self._first_picture, self._is_steady = idle[0], ~Animation.in_pictures(idle).changes
        self._details = self._details_in(idle[0], self._is_steady)
        self._longest_round = 0
        self._answers: dict[Place, Answer] = {}

    def make_round(self, most_events: int) -> tuple[list[Action], int]:
        """The actions, and how many of their events are to be played."""
        self._longest_round += ROUND_GROWTH
        events = min(self._random.choice(ROUND_EVENTS), self._longest_round, most_events)
        performer, actions, since_corner = Performer(self._controls), [], CORNER_EVERY
        while len(performer.events) < events:
            chosen = self._choose()
            if isinstance(chosen[0], Move) and (since_corner := since_corner + 1) >= CORNER_EVERY:
                chosen, since_corner = [Corner(), *chosen], 0
            performer.perform(chosen)
            actions += chosen
        return actions, min(len(performer.events), most_events)

    def learn(self, actions: Sequence[Action], pictures: Sequence[Picture]) -> None:
        """Each action has a picture of the screen after it."""
        route: tuple[Move, ...] = ()
        appeared = np.zeros_like(self._is_steady)
        befores = [self._first_picture, *pictures]
        for action, before, after in zip(actions, befores, pictures, strict=False):
            if not isinstance(action, Move) or after.shape != appeared.shape:
                continue
            # Any click closes a menu, so what only goes back to the first picture does not count.
            changes = differences(after, before) & (after != self._first_picture) & self._is_steady
            if np.count_nonzero(changes) * self._step**2 > 2 * self._controls.cursor_pixels:
                x, y = self._controls.screen.nearest(*action.place)
                follows = appeared[y // self._step, x // self._step] and len(route) < LONGEST_ROUTE
                route, appeared = (*route, action) if follows else (action,), changes
                if (cell := (x // CELL, y // CELL)) not in self._answers:
                    self._answers[cell] = Answer(route, self._details_in(after, changes))

    def _details_in(self, picture: Picture, area: Mask) -> list[Place]:
        colors = picture.view(np.uint8).reshape(*picture.shape, 4).astype(np.int16)
        here, right, below = colors[:-1, :-1], colors[:-1, 1:], colors[1:, :-1]
        contrast = np.maximum(abs(here - right), abs(here - below)).max(axis=2)
        pixels = np.argwhere((contrast >= LEAST_CONTRAST) & area[:-1, :-1]) * self._step
        chosen = self._random.sample(range(len(pixels)), min(len(pixels), MOST_DETAILS))
        return [(x, y) for y, x in pixels[chosen].tolist()]

    def _choose(self) -> list[Action]:
        has_mouse = self._controls.has_mouse
        weights = {
            self._try_a_detail: 30 * (has_mouse and bool(self._details)),
            self._try_anywhere: 12 * has_mouse,
            self._return_to_an_answer: 15 * bool(self._answers),
            self._go_on_from_an_answer: 20 * bool(self._answers),
            self._press_a_key: 14 * self._controls.has_keys,
            self._type_a_line: 6 * self._controls.has_keys,
            self._hold_a_key: 2 * self._controls.has_keys,
        }
        return self._pick(weights)()

    def _try_a_detail(self) -> list[Action]:
        return [self._gesture(self._near(self._random.choice(self._details), NEAR))]

    def _try_anywhere(self) -> list[Action]:
        return [self._gesture(self._anywhere(margin=0.1))]

    def _return_to_an_answer(self) -> list[Action]:
        """What answered a drag can likely be dragged again, from where the last drag left it."""
        *route, answered = self._random.choice(list(self._answers.values())).route
        kind = type(answered) if self._random.random() < 2 / 3 else Move
        place = answered.place
        for _ in range(self._random.randint(1, 3)):
            route.append(gesture := self._gesture(place, kind))
            if isinstance(gesture, Drag):
                place = self._controls.screen.nearest(*gesture.end)
        return [*route]

    def _go_on_from_an_answer(self) -> list[Action]:
        route, details = self._random.choice(list(self._answers.values()))
        place = self._random.choice(details or [route[-1].place])
        return [*route, self._gesture(self._near(place, NEAR))]

    def _press_a_key(self) -> list[Action]:
        key = self._random.choice(self._random.choice([ALL_KEYS, EDITING_KEYS]))
        modifiers = self._random.sample(MODIFIERS, self._random.choice([0, 0, 0, 1, 1, 2]))
        return [Key(key, tuple(modifiers))]

    def _type_a_line(self) -> list[Action]:
        keys = self._random.choices(TEXT_KEYS, k=self._random.randint(0, 6))
        return [Key(key) for key in (*keys, "enter")]

    def _hold_a_key(self) -> list[Action]:
        key = self._random.choice(self._random.choice([TEXT_KEYS, TEXT_KEYS, EDITING_KEYS]))
        return [Key(key, times=self._pick(LONG_RUNS)), Key("enter")]

    def _gesture(self, place: Place, kind: type[Move] = Move) -> Move:
        """Every gesture is a kind of `Move`."""
        random = self._random
        weights: dict[Move, int] = {
            Click(place): 45,
            Click(place, times=2): 12,
            Click(place, times=random.choice([5, 20, 40])): 1,
            Click(place, Button.RIGHT): 7,
            Click(place, Button.MIDDLE): 1,
            Drag(place, self._near(place, 80)): 10,
            Drag(place, self._anywhere(margin=0.5)): 16,
            Move(place): 3,
        }
        if self._controls.mouse_id:  # It has a wheel.
            weights[Scroll(place, random.random() < 0.5, times=random.choice([1, 3, 30]))] = 5
        return self._pick({one: weight for one, weight in weights.items() if isinstance(one, kind)})

    def _pick(self, weights: Mapping[T, float]) -> T:
        return self._random.choices(list(weights), list(weights.values()))[0]

    def _near(self, place: Place, distance: int) -> Place:
        x, y = (at + self._random.randint(-distance, distance) for at in place)
        return x, y

    def _anywhere(self, margin: float) -> Place:
        """A place on the screen, or past an edge by up to that share of its size."""
        screen = self._controls.screen
        x, y = (
            round(size * self._random.uniform(-margin, 1 + margin))
            for size in (screen.width, screen.height)
        )
        return x, y
