"""Pictures that a notebook shows."""

import base64
import builtins
from dataclasses import dataclass, field
from pathlib import Path

from ._arguments import StrPath


@dataclass(frozen=True, kw_only=True)
class Picture:
    """A PNG, SVG or animated GIF, which shows itself in Jupyter.

    Attributes:
        format: "png", "svg" or "gif".
        bytes: The file.
        width: The pixels across.
        height: The pixels down.
        frames: The frames of an animation, the panels of a strip, or 1.
    """

    format: str
    bytes: builtins.bytes = field(repr=False)
    width: int
    height: int
    frames: int

    def save(self, path: StrPath) -> None:
        """Writes the file. Its extension must be that of the format."""
        if Path(path).suffix.lower() != f".{self.format}":
            raise ValueError(f"cannot write {path}: the picture is a {self.format.upper()}")
        Path(path).write_bytes(self.bytes)

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, str]:
        if self.format == "svg":
            return {"image/svg+xml": self.bytes.decode()}
        encoded = base64.b64encode(self.bytes).decode()
        if self.format == "png":
            return {"image/png": encoded}
        # Not every front end knows image/gif, and all know HTML.
        return {"text/html": f'<img src="data:image/gif;base64,{encoded}" alt="An animated pattern">'}
