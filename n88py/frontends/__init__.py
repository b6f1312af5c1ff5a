"""The ways to sit in front of a Machine: a window, a terminal, or pipes."""
