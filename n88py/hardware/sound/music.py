"""Performs music commands: works out when each note starts and ends."""

from collections import deque
from collections.abc import Callable, Mapping

from n88py.hardware.sound.mml import TIMED, Command, Dialect
from n88py.hardware.sound.timeline import (
    BOARD,
    FM,
    LEVEL,
    SINGER,
    VOICE,
    Change,
    Timeline,
)
from n88py.hardware.sound.voices import Bank, Voice, changed
from n88py.runtime import saved

BUFFERED_COMMANDS = 256
"""A program may get this far ahead of a channel that plays in the background."""

_BYTES_PER_COMMAND = 3
_CONCERT_A = 45
"""The A of octave 4 is this many semitones above the C of octave 1."""
_RETRIGGER = 0.002
"""The chip only starts a note afresh after a gap."""
_TIE_GRACE = 0.25
"""A note that is tied at the end of a string waits this many seconds for the next PLAY."""
_DEFAULT_FM_LEVEL = 106


def _fm_level(volume: int) -> int:
    """Converts a volume of the V command to one of @V. V8 is the default."""
    return 82 + 3 * volume


_SETTINGS = {
    "T": range(32, 256), "O": range(1, 9), "L": range(1, 65), "M": range(1, 65536),
    "S": range(16), "_": range(-1, 13), "Q": range(1, 9),
}  # fmt: skip


class Channel:
    SAVED = saved.Fields(
        end=saved.MOMENT,
        voice=VOICE,
        _buffer=saved.Many(saved.MOMENT, BUFFERED_COMMANDS + 1),
        _settings=saved.Table(saved.Text("[TOLMS_Q]"), saved.Whole(-1, 65535)),
        _level=saved.Maybe(LEVEL),
        _lfo=saved.FLAG,
        _enveloped=saved.FLAG,
        _held=saved.FLAG,
        _set_up=saved.FLAG,
        derived="number _timeline _bank",
    )

    def __init__(self, number: int, timeline: Timeline, bank: Bank) -> None:
        self.number = number
        self.end = 0.0
        """The channel will have played all its commands at this time."""
        self.voice = bank[0]
        self._timeline, self._bank = timeline, bank
        self._buffer: deque[float] = deque(maxlen=BUFFERED_COMMANDS + 1)
        """This holds the time at which each of the latest commands finishes."""
        self._settings = {"T": 120, "O": 4, "L": 4, "M": 255, "S": 1, "_": 0}
        self._level: int | None = None
        self._lfo = True
        self._enveloped = self._held = self._set_up = False

    def restored(self) -> None:
        saved.require(self._settings.keys() | {"Q"} == _SETTINGS.keys())
        saved.require(all(value in _SETTINGS[name] for name, value in self._settings.items()))

    def perform(self, commands: list[Command], dialect: Dialect, now: float) -> None:
        self._held = self._held and now < self.end + _TIE_GRACE
        self.end = max(self.end, now)
        if self._held:
            self._timeline.retract(self.number, self.end)
        if not self._set_up:
            self._send_settings(dialect)
        for command in commands:
            if command.name in TIMED:
                self._play(command, dialect)
            else:
                self._set(command)
            self._buffer.append(self.end)
        if self._held:
            self._send("key", False, _TIE_GRACE)

    def set_voice(self, voice: Voice) -> None:
        self.voice = voice
        self._set_up = False

    def drained_to(self, commands: int) -> float:
        """Returns the time at which no more than this many commands are left in the buffer."""
        return self._buffer[-1 - commands] if commands < len(self._buffer) else 0.0

    def forget(self, now: float) -> None:
        """Resets the channel after its pending notes and settings have been dropped."""
        self._buffer.clear()
        self.end = now
        self._held = self._set_up = False

    def _play(self, command: Command, dialect: Dialect) -> None:
        settings = self._settings
        seconds = (command.length or 1 / settings["L"]) * command.stretch * 240 / settings["T"]
        if command.name in ("NOTE", "K"):
            octave = settings["O"] - 1 if command.name == "NOTE" else 0
            key = octave * 12 + command.value + settings["_"]
            self._send("pitch", 440 * 2 ** ((key - _CONCERT_A) / 12))
            self._send("key", True)
            self._held = command.tied
            if not command.tied:
                sounding = seconds * settings.get("Q", dialect.gate) / 8
                self._send("key", False, min(sounding, max(seconds - _RETRIGGER, seconds / 2)))
        elif command.name == "R" and self._held:
            self._held = False
            self._send("key", False)
        self.end += seconds

    def _set(self, command: Command) -> None:
        name, value, fm = command.name, command.value, self.number in FM
        match name:
            case "<" | ">":
                step = 1 if name == ">" else -1
                self._settings["O"] = min(max(self._settings["O"] + step, 1), 8)
            case "V":
                self._enveloped = False
                self._level = _fm_level(value) if fm else value
                self._send("level", self._level)
                self._send_envelope()
            case "@V" if fm:
                self._level = value
                self._send("level", value)
            case "@" if fm:
                self.voice = self._bank[value]
                self._send("voice", self.voice)
            case "Z":
                self.voice = changed(self.voice, value, command.second)
                self._send("voice", self.voice)
            case "S" | "M":
                self._settings[name] = value
                self._enveloped |= name == "S"
                self._send_envelope()
            case "!" | "*":
                self._lfo = name == "!"
                self._send("lfo", self._lfo)
            case "Y":
                self._timeline.add(self.number, Change(self.end, "write", value, command.second))
            case "T" | "O" | "L" | "Q" | "_":
                self._settings[name] = value

    def _send_settings(self, dialect: Dialect) -> None:
        default = _DEFAULT_FM_LEVEL if self.number in FM else dialect.volume
        self._send("voice", self.voice)
        self._send("level", default if self._level is None else self._level)
        self._send("lfo", self._lfo)
        self._send_envelope()
        self._set_up = True

    def _send_envelope(self) -> None:
        settings = self._settings
        self._send("envelope", (settings["S"], settings["M"]) if self._enveloped else None)

    def _send(self, action: str, value: object, delay: float = 0.0) -> None:
        self._timeline.add(self.number, Change(self.end + delay, action, self.number, value))


class Music:
    """The channels, as PLAY, CMD PLAY and CMD SING see them."""

    SAVED = saved.Fields(
        bank=saved.Table(saved.Whole(0, 127), VOICE),
        background=saved.Maybe(saved.FLAG),
        channels=saved.Many(saved.PART, SINGER + 1, SINGER + 1),
        _low_water=saved.Maybe(saved.Row(saved.Whole(-32768, len(BOARD)), saved.WORD)),
        _awaits_low=saved.FLAG,
        derived="_clock _cancel_alarm _on_low",
    )

    def __init__(self, timeline: Timeline, on_low: Callable[[], object]) -> None:
        self.bank = Bank()
        self.background: bool | None = None
        """This is None until a program chooses, since the statements differ in their default."""
        self.channels = [Channel(number, timeline, self.bank) for number in range(SINGER + 1)]
        self._clock, self._on_low = timeline.clock, on_low
        self._low_water: tuple[int, int] | None = None
        self._awaits_low = False
        self._cancel_alarm: Callable[[], None] = lambda: None

    def restored(self) -> None:
        self._cancel_alarm()
        if self._awaits_low:
            self._set_alarm()

    def play(self, parts: Mapping[int, list[Command]], dialect: Dialect) -> None:
        """Gives each channel its part, and holds the program until it ends or fits the buffer."""
        now = self._clock.now()
        for number, commands in parts.items():
            self.channels[number].perform(commands, dialect, now)
            self._clock.spend(len(commands))
            for command in commands:
                if command.name in ("MF", "MB"):
                    self.background = command.name == "MB"
        self._set_alarm()
        background = dialect.background if self.background is None else self.background
        left = BUFFERED_COMMANDS if background and SINGER not in parts else 0
        until = max((self.channels[number].drained_to(left) for number in parts), default=0.0)
        if until > now:
            self._clock.wait(max(until - self._clock.now(), 0))

    def notify_when_low(self, channel: int, bytes_left: int) -> None:
        """Calls `on_low` when a buffer runs low. Channel 0 means the fullest, -1 the emptiest."""
        self._low_water = channel, bytes_left // _BYTES_PER_COMMAND
        self._set_alarm()

    def _set_alarm(self) -> None:
        if self._low_water is not None:
            number, left = self._low_water
            times = [self.channels[index].drained_to(left) for index in BOARD]
            due = times[number - 1] if number > 0 else min(times) if number else max(times)
            self._cancel_alarm()
            self._awaits_low, self._cancel_alarm = True, self._clock.at(due, self._run_low)

    def _run_low(self) -> None:
        self._awaits_low = False
        self._on_low()
