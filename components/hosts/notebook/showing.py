"""`regplane.show`"""

from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from regplane.regression.errors import InputError

if TYPE_CHECKING:
    from regplane.components.hosts.notebook.widget import NotebookExplorer


def show(data: Any = None, formula: str | None = None, **keys: Any) -> "NotebookExplorer":
    """The live explorer, for a notebook. Leave it last in a cell, or pass it to `display`.

    `data` and `formula` are as for `regplane.fit`; with neither, it shows the textbook's data.
    `keys` are any of a link's, such as `view="slopes"`, and `height`, in pixels.

    The result's `link`, `fit` and `selected` follow the screen, and setting one moves the picture.
    Raises `regplane.InputError`, which names the cause, for a mistake in the arguments.
    """
    if find_spec("anywidget") is None:
        raise ModuleNotFoundError(
            "regplane.show needs the extra regplane[notebook]. Run %pip install anywidget, and "
            "then reload the notebook's page.",
            name="anywidget",
        )
    from regplane.components.hosts.notebook.widget import NotebookExplorer

    try:
        return NotebookExplorer(data, formula, **keys)
    except InputError as error:
        # The mistake is in the call, so a traceback through regplane would only bury the message.
        raise error.with_traceback(None) from None
