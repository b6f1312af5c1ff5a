"""Open files and devices."""
