"""The kinds of drive: a folder, a disk image, a tape image and an archive."""
