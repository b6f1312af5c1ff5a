"""The forms in which a program is stored: text, tokens and tape."""
