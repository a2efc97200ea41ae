"""`python app.py` runs the regplane command; `gunicorn app:server` serves a class."""

import sys

if __name__ == "__main__":
    from regplane.components.hosts.cli import main

    sys.exit(main())
else:
    from regplane.components.hosts.dash.server import create_app

    app = create_app()
    server = app.server
