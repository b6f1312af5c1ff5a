"""ZIP and LZH archives, to read only. A member is unpacked when it is wanted."""
