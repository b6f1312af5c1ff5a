"""The machine's sound, streamed to the speakers a little behind machine time."""

import pygame

from n88py.hardware.clock import Clock
from n88py.hardware.sound import Sound

_CHUNK = 0.04
_LAG = 2 * _CHUNK + 0.02
"""One chunk plays while another is queued, so the sound lags by more than two chunks."""
_LONGEST_LAG = 0.3
_DEVICE_SAMPLES = 512
_ATTENTION = 0.002
"""Native code must pause this often, because pygame's mixer needs Python's lock between chunks."""


class Audio:
    def __init__(self) -> None:
        self.gain = 1.0
        self._channel: pygame.mixer.Channel | None = None
        self._no_device = False
        self._rendered_to = 0.0
        self._needed_to = -1.0

    def feed(self, sound: Sound, clock: Clock) -> None:
        if self._no_device:
            return
        now = clock.elapsed()
        if sound.active:
            self._needed_to = now
        clock.attention = _ATTENTION if self._needed_to == now else None
        if self._rendered_to > self._needed_to:
            return
        if (channel := self._channel or self._open(sound.RATE)) is None:
            return
        stalled = self._rendered_to < now - _LAG and not channel.get_busy()
        if stalled and (chunk := channel.get_queue()):
            # pygame strands a chunk that is queued just as the one before it ends.
            channel.play(chunk)
        if not channel.get_busy() or self._rendered_to < now - _LONGEST_LAG:
            self._rendered_to = max(self._rendered_to, now - _LAG)
        count = round(_CHUNK * sound.RATE)
        for _ in range(2):
            if channel.get_queue() is not None:
                break
            # If the speakers' clock is fast, a little sound is repeated to avoid a gap.
            self._rendered_to = min(self._rendered_to, now - _CHUNK)
            chunk = pygame.mixer.Sound(buffer=sound.render(self._rendered_to, count))
            chunk.set_volume(self.gain)
            channel.queue(chunk)
            self._rendered_to += count / sound.RATE

    def _open(self, rate: int) -> pygame.mixer.Channel | None:
        try:
            pygame.mixer.init(rate, -16, 1, _DEVICE_SAMPLES, allowedchanges=0)
            self._channel = pygame.mixer.Channel(0)
        except (pygame.error, NotImplementedError):
            self._no_device = True
        return self._channel
