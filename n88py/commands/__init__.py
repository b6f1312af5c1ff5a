"""The subcommands of `n88py`."""
