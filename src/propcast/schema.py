"""What a model's file must hold, stated apart from the fields of the model's classes, and checked when it is read."""

from collections.abc import Iterable, Mapping
from typing import Any

from propcast.model_file import Arrays

# Each array's type in the file, or "" for whichever it has, and its shape. A size that is a word must be the same
# wherever it occurs, and None may be any.
Schema = Mapping[str, tuple[str, tuple[int | str | None, ...]]]


def packed(part: str, schema: Schema, arrays: Mapping[str, Any]) -> dict[str, Any]:
    """The arrays that a schema lists, in its types, under the name of their part."""
    return {f"{part}/{name}": arrays[name].astype(kind or arrays[name].dtype) for name, (kind, _) in schema.items()}


def unpacked(part: str, schema: Schema, arrays: Arrays, sizes: dict[str, int]) -> dict[str, Any]:
    """The reverse. `sizes` has those that are known by word, and gains the others."""
    found = {name: arrays[f"{part}/{name}"] for name in schema}
    for name, (kind, shape) in schema.items():
        require(not kind or found[name].dtype == kind)
        for size, wanted in zip(found[name].shape, shape, strict=True):
            require(size == (sizes.setdefault(wanted, size) if isinstance(wanted, str) else wanted or size))
    return found


def under(part: str, arrays: Arrays) -> dict[str, Any]:
    """The arrays of a model that is held inside another."""
    return {name.removeprefix(f"{part}/"): array for name, array in arrays.items() if name.startswith(f"{part}/")}


def settings(described: Mapping[str, Any], keys: Iterable[str]) -> dict[str, Any]:
    """Some keys of an object in the header, with JSON's lists as tuples."""
    return {key: tuple(value) if isinstance(value := described[key], list) else value for key in keys}


def require(sound: Any, what: str = "part") -> None:
    """Count a file as damaged unless something holds of `what` it has."""
    if not sound:
        raise ValueError(f"it holds an impossible {what}")
