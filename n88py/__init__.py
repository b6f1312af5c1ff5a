"""N88-BASIC(86) and the PC-98 screen."""
