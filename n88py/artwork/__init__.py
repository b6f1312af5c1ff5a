"""Turns the pictures of an image editor into listings."""
