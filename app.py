"""`python app.py` runs the regplane command; `gunicorn app:server` serves a class."""

import sys

if __name__ == "__main__":
    from components.cli import main

    sys.exit(main())
else:
    from components.server import create_app

    app = create_app()
    server = app.server
