"""Repairs listings that were copied from a magazine or a web page."""
