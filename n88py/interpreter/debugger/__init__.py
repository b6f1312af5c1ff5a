"""The debugger behind the code view and the conditions of breakpoints."""
