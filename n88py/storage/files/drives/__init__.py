"""What a drive can be: a folder, a disk image or a tape image."""
