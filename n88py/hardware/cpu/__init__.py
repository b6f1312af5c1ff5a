"""The PC-98's processor, for machine code. It needs unicorn, and is loaded at the first call."""
