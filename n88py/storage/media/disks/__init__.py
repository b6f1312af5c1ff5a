"""Floppy disks in memory. A container gives sectors, and a file system makes files of them."""
