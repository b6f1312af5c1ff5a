"""The forms in which programs and text are stored."""
