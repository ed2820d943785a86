"""What every model that can be saved has."""

import os
from typing import Any

from inducta.export.files import write_whole


class Saveable:
    """A front for a plain `model`."""

    model: Any

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model as JSON, which `inducta.load` reads."""
        from inducta.model.stored.files import to_json

        write_whole(path, to_json(self.model))
