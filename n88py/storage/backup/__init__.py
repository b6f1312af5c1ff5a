"""Keeps the old version of each file that is changed, and replaces files in one step."""
