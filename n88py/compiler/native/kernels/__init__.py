"""Compiles the subset of Python that `runtime/kernels.py` describes."""
