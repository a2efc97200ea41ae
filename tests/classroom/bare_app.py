from tests.classroom.people import a_run  # noqa: F401
