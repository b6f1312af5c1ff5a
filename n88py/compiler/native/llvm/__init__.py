"""Only this package knows LLVM. It turns the low-level IR into machine code."""
