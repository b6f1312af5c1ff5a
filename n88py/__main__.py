"""Where `n88py` and `python -m n88py` start."""

import gc


def main() -> None:
    gc.disable()  # Until the command is imported, which makes many objects and no garbage.
    from n88py import cli

    cli.main()


if __name__ == "__main__":
    main()
