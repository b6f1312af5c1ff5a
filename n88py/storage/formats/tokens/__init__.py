"""Tokenised programs, as the real machines saved them."""
