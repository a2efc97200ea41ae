"""What people see and send: controls, the scene, the views, routes and storage."""

import os

# The matrices are tall and thin, so threads inside BLAS only take cores from other requests.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
