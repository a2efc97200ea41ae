"""`gunicorn regplane.wsgi:server` serves a class."""

from regplane.components.hosts.threads import use_one_blas_thread

use_one_blas_thread()

from regplane.components.hosts.dash.server import create_app  # noqa: E402

app = create_app()
server = app.server
