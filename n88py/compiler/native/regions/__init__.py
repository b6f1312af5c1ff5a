"""This package lowers the steps of a region to the low-level IR."""
