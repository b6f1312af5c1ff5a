"""The web page. `page.py` writes it, and in the browser `host.py` runs under Pyodide."""
