"""Only this package knows WebAssembly. It turns the low-level IR into code for the web page."""
