"""From statements to steps, and from steps to Python or native code."""
