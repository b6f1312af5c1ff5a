"""The PC-98's processor, for machine code. It needs unicorn, and is loaded at the first call."""

REGISTERS = "AX", "BX", "CX", "DX", "SI", "DI", "BP", "SP", "CS", "DS", "ES", "SS", "IP", "FLAGS"
