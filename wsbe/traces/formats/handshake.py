"""Follows the commands to one mouse, to know its settings and which of its bytes are replies."""

from collections import deque

from fakeos.mouse_commands import ACK, ARGUMENTS, ERROR, KNOCKS, NAK, SELF_TEST_PASSED, Command

REPLY_SIZES: dict[int, int] = {Command.RESET: 2, Command.GET_ID: 1, Command.GET_STATUS: 3}
"""How many bytes follow the acknowledgement."""
IN_FLIGHT = 16
"""After this many other bytes, an acknowledgement is no longer coming."""
_ARGUMENT = -1


class Handshake:
    def __init__(self) -> None:
        self.protocol: int | None = None
        self.resolution: int | None = None
        self.scaling: int | None = None
        self.is_reporting: bool | None = None
        """None until a command has turned reporting on or off."""
        self._unanswered: deque[int] = deque(maxlen=IN_FLIGHT)
        self._patience = 0
        self._wants_argument: int | None = None
        self._rates: deque[int] = deque(maxlen=3)
        self._answering, self._reply_left = 0, 0
        self._is_echoing = self._just_answered = False

    def send(self, value: int) -> bool:
        """Take a byte from the host, and return whether it resets the mouse."""
        command, self._wants_argument = self._wants_argument, None
        self._patience, self._just_answered = IN_FLIGHT, False
        if self._is_echoing and value not in (Command.RESET, Command.RESET_WRAP_MODE):
            self._answering, self._reply_left = _ARGUMENT, 1
            return False
        if command is not None and value != Command.RESET:
            self._unanswered.append(_ARGUMENT)
            self._take_argument(command, value)
            return False
        if value == Command.RESET:
            self._unanswered.clear()
            self._reply_left = self.protocol = 0
        if value in (Command.RESET, Command.SET_DEFAULTS):
            self.resolution, self.scaling, self.is_reporting = None, None, False
        elif value in (Command.SET_SCALING_1_1, Command.SET_SCALING_2_1):
            self.scaling = 2 if value == Command.SET_SCALING_2_1 else None
        elif value in (Command.ENABLE_REPORTING, Command.DISABLE_REPORTING):
            self.is_reporting = value == Command.ENABLE_REPORTING
        self._is_echoing = value == Command.SET_WRAP_MODE
        self._unanswered.append(value)
        self._wants_argument = value if value in ARGUMENTS else None
        return value == Command.RESET

    def takes(self, value: int) -> bool:
        """Take a byte from the mouse, and return whether it is a reply."""
        if not (self._reply_left or self._unanswered):
            return False
        is_answer = value in (ACK, NAK, ERROR)
        if self._just_answered and not (is_answer or self._reply_left):
            # Acknowledgements come in a row, so the last one was for a later command, and the
            # mouse has left some unanswered. QEMU's does so with any that it does not know.
            self._expect(next((c for c in self._unanswered if c in REPLY_SIZES), _ARGUMENT))
            self._unanswered.clear()
        if self._reply_left and self._could_be_reply(value):
            self._reply_left -= 1
            if self._answering == Command.GET_ID:
                self.protocol = value if value == 0 or value in KNOCKS else None
            return True
        if self._reply_left and not is_answer:
            self._unanswered.clear()  # That command had no answer, and the later ones have theirs.
        self._reply_left, self._just_answered = 0, is_answer
        if is_answer and self._unanswered:
            command = self._unanswered.popleft()
            self._expect(command if value == ACK else _ARGUMENT)
            return True
        self._patience -= 1
        if self._patience <= 0:
            self._unanswered.clear()
        return False

    def _expect(self, command: int) -> None:
        self._answering, self._reply_left = command, REPLY_SIZES.get(command, 0)

    def _could_be_reply(self, value: int) -> bool:
        if self._answering == Command.RESET:
            return value in (SELF_TEST_PASSED, ERROR, 0)
        return self._answering != Command.GET_ID or not value & 0x08

    def _take_argument(self, command: int, value: int) -> None:
        if command == Command.SET_RESOLUTION and value in ARGUMENTS[Command.SET_RESOLUTION]:
            self.resolution = value
        elif command == Command.SET_SAMPLE_RATE:
            self._rates.append(value)
            if tuple(self._rates) in KNOCKS.values():
                self.protocol = None  # Only the reply to GET_ID says whether it worked.
