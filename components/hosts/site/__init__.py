"""The explorer with no server: the same engine, run by Pyodide in a browser's worker."""
