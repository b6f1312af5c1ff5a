"""The drives and the open files, as a BASIC program sees them."""
