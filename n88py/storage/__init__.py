"""Files. Each of backup, media, formats and files imports only the folders before it."""
