"""The files that patterns were read from or saved in, so that no save destroys what one holds.

The record is the process's and not a pattern's, since cells reach a save by way of arrays and other patterns too.
"""

import os
import re
import stat

from ._arguments import StrPath

# For each file, whether it holds more than was read.
_is_partial: dict[tuple[int, ...], bool] = {}


def remember(source: StrPath, is_partial: bool) -> None:
    """Records that a pattern is in this source, if that is a file or `FILE#2`."""
    if identity := _identity(source) or _identity(re.sub(r"#\d+$", "", os.fsdecode(source))):
        _is_partial[identity] = is_partial


def check_save(path: StrPath, *, is_pattern: bool) -> None:
    """Only a pattern may replace a pattern's file, and only one that was read whole."""
    identity = _identity(path)
    if identity is None or identity not in _is_partial:
        return
    if not is_pattern:
        raise FileExistsError(f"cannot write {path}: that file holds a pattern, which would be lost")
    if _is_partial[identity]:
        raise FileExistsError(f"cannot write {path}: that file was read only in part, and the rest would be lost")


def _identity(path: StrPath) -> tuple[int, ...] | None:
    """The same by any name or link, until the file is changed."""
    try:
        facts = os.stat(path)
    except (OSError, ValueError):
        return None
    return (facts.st_dev, facts.st_ino, facts.st_mtime_ns, facts.st_size) if stat.S_ISREG(facts.st_mode) else None
