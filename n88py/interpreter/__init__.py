"""Puts the parts together, and takes lines: from the API, the prompt, or `check`."""
