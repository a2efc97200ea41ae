"""In a clone, `python app.py` is the regplane command, and `gunicorn app:server` serves a class."""

import sys

if __name__ == "__main__":
    from regplane.components.hosts.cli import main

    sys.exit(main())
else:
    from regplane.wsgi import app, server

    __all__ = ["app", "server"]
