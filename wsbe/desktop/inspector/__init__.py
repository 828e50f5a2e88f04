"""Views of a system's workings, drawn on the host's copy of the screen."""

from collections.abc import Callable, Iterable

from fakeos.errors import InputError
from fakeos.geometry import Rect
from wsbe.desktop.inspector.damage_view import DamageView
from wsbe.desktop.inspector.index_view import IndexView
from wsbe.desktop.inspector.packet_view import PacketView
from wsbe.desktop.simulator import Simulator
from wsbe.play.monitor import Picture
from wsbe.play.player import Player

KEYS = {"ctrl+alt+1": "index", "ctrl+alt+2": "damage", "ctrl+alt+3": "packets"}
FUNCTION_KEYS = {"f1": "index", "f2": "damage", "f3": "packets"}


class Inspector:
    """An `Overlay`. `names` are the views that are on at the start.

    Only the Desktop has an index buffer to show. The other views work for any system.
    """

    def __init__(
        self, player: Player, names: Iterable[str] = (), takes_f_keys: bool = True
    ) -> None:
        self._keys = KEYS | FUNCTION_KEYS if takes_f_keys else KEYS
        self._damage, self._packets = DamageView(player), PacketView(player)
        self._back_to_front: list[tuple[str, Callable[[Picture], None]]] = [
            ("damage", self._damage.draw),
            ("packets", self._packets.draw),
        ]
        if isinstance(player, Simulator):
            index = IndexView(player)
            self._back_to_front.insert(0, ("index", index.draw))
            self._back_to_front.append(("index", index.label))
        self._views = list(dict(self._back_to_front))
        self._on = {name.strip().lower() for given in names for name in given.split(",")}
        if unknown := self._on.difference(self._views):
            raise InputError(f"overlay {min(unknown)!r}: must be one of {', '.join(self._views)}")

    @property
    def fading(self) -> bool:
        return "damage" in self._on and self._damage.fading

    def handle_key(self, keys: str) -> bool:
        is_ours = self._keys.get(keys) in self._views
        if is_ours:
            self._on ^= {self._keys[keys]}
        return is_ours

    def note(self, damage: list[Rect]) -> None:
        self._damage.note(damage)
        self._packets.note(damage)

    def draw(self, screen: Picture) -> Picture:
        picture = screen.copy() if self._on else screen
        for name, draw in self._back_to_front:
            if name in self._on:
                draw(picture)
        return picture
