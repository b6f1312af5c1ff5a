"""Counts the room on a disk image for files that are still being written."""

from n88py.storage.media.disks.volume import Volume


class Space:
    """A Space remembers what it has counted, so it is valid only until the volume changes."""

    def __init__(self, volume: Volume) -> None:
        self._volume = volume
        self.free = volume.room(None)
        self._cluster = self.free // len(volume.free()) if self.free else 1
        self._taken: dict[bytes, int] = {}

    def in_whole_clusters(self, size: int) -> int:
        return size + -size % self._cluster

    def growth(self, name: bytes, size: int) -> int:
        """Returns how many more of the free bytes a file would take if it had this size."""
        if name not in self._taken:
            exists = self._volume.find(name)
            self._taken[name] = self._volume.room(name) - self.free if exists else 0
        return max(0, self.in_whole_clusters(size) - self._taken[name])
