"""The program in memory as a document, and the copy of its unsaved edits."""
