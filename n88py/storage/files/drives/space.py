"""Counts the room on a disk image for files that are still being written."""

from n88py.storage.media.disks.volume import Volume


class Space:
    """It remembers what it has counted, so it holds only until the volume changes."""

    def __init__(self, volume: Volume) -> None:
        self._volume = volume
        self.free = volume.room(None)
        self._cluster = self.free // len(volume.free()) if self.free else 1
        self._taken: dict[bytes, int] = {}

    def rounded(self, size: int) -> int:
        """A file takes whole clusters."""
        return size + -size % self._cluster

    def growth(self, name: bytes, size: int) -> int:
        """How many of the free bytes a file would take if it had this size."""
        if name not in self._taken:
            exists = self._volume.find(name)
            self._taken[name] = self._volume.room(name) - self.free if exists else 0
        return max(0, self.rounded(size) - self._taken[name])
