"""The code view: an editor and debugger that is drawn as a grid of cells, for any graphical host.

prompt_toolkit's buffer holds the text. Its layouts are not used, because they need an event loop,
and they take a terminal's widths, which are wrong for characters such as ● in our font.
"""
