"""A setting for processes that are regplane's own. It must come before numpy is imported."""

import os


def use_one_blas_thread() -> None:
    """The matrices are tall and thin, so more threads only take cores from other requests."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
