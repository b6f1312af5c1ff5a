"""The Python back end runs everything that native code does not."""
