"""This package lowers kernels to the low-level IR. `runtime/kernels.py` defines their subset."""
