"""The Python back end, which runs everything that native code does not."""
