"""The computer under the interpreter: screen, keys, sound, memory and time."""
