"""The code that the window and the web page share. None of it knows which of them it serves."""
