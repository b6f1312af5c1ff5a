"""Everything that is kept in files. Each folder imports only those before it:

backup, media, formats, files.
"""
