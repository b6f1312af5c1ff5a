"""The front ends, through which a user works a Machine: a window, a web page, a terminal, pipes."""
