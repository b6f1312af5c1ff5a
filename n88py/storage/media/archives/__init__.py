"""Reads ZIP and LZH archives. A member is unpacked only when it is wanted."""
