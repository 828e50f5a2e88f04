"""Views of the desktop's workings, drawn on the host's copy of the screen."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from fakeos.errors import InputError
from fakeos.geometry import Rect
from wsbe.inspector.damage_view import DamageView
from wsbe.inspector.index_view import IndexView
from wsbe.inspector.packet_view import PacketView
from wsbe.simulator import Simulator

KEYS = {"f1": "index", "f2": "damage", "f3": "packets"}


class Inspector:
    """The `Overlay` of a simulator. `names` are the views that are on at the start."""

    def __init__(self, sim: Simulator, names: Iterable[str] = ()) -> None:
        self._damage = DamageView(sim.machine.clock)
        index = IndexView(sim.desktop)
        self._back_to_front = [
            ("index", index.draw),
            ("damage", self._damage.draw),
            ("packets", PacketView(sim).draw),
            ("index", index.label),
        ]
        self._on = {name.strip().lower() for given in names for name in given.split(",")}
        if unknown := self._on - set(KEYS.values()):
            raise InputError(f"overlay {min(unknown)!r}: must be one of {', '.join(KEYS.values())}")

    @property
    def fading(self) -> bool:
        return "damage" in self._on and self._damage.fading

    def handle_key(self, key: str) -> bool:
        if key in KEYS:
            self._on ^= {KEYS[key]}
        return key in KEYS

    def draw(self, screen: NDArray[np.uint8], damage: list[Rect]) -> NDArray[np.uint8]:
        picture = screen.copy() if self._on else screen
        for name, draw in self._back_to_front:
            if name in self._on:
                draw(picture, damage)
        return picture
