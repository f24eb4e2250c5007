"""The library's JSON objects as dataclasses."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

_Record = TypeVar("_Record", bound="DataclassInstance")


def record(kind: type[_Record], facts: Mapping[str, Any]) -> _Record:
    """Every fact becomes an attribute, even one that the library has gained and the class does not declare."""
    made = kind(**{key: fact for key, fact in facts.items() if key in kind.__dataclass_fields__})
    vars(made).update(facts)
    return made
