"""The files of the shipped models of phase equilibria. Only propcast writes them, each array under its field's path."""

from dataclasses import fields, is_dataclass
from typing import Any, TypeVar

from propcast.liquids.phases.network import Network
from propcast.model_file import Arrays, write_model
from propcast.saving import FilePath
from propcast.schema import under

LIQUIDUS_FILE, SPLITS_FILE = "phases-liquidus.propcast", "phases-splits.propcast"

Model = TypeVar("Model")


def save(model: Any, kind: str, path: FilePath) -> None:
    write_model(path, kind, model.header, _arrays(model))


def restored(cls: type[Model], header: dict[str, Any], arrays: Arrays) -> Model:
    """An instance of a dataclass whose fields are arrays, networks, the header or other such classes."""
    parts: dict[str, Any] = {}
    for field in fields(cls):  # type: ignore[arg-type]
        inner = under(field.name, arrays)
        if field.type is Network:
            parts[field.name] = Network(inner)
        elif isinstance(field.type, type) and is_dataclass(field.type):
            parts[field.name] = restored(field.type, header, inner)
        else:
            parts[field.name] = header if field.name == "header" else arrays[field.name]
    return cls(**parts)


def _arrays(part: Any, prefix: str = "") -> dict[str, Any]:
    members = part.weights if isinstance(part, Network) else {f.name: getattr(part, f.name) for f in fields(part)}
    arrays: dict[str, Any] = {}
    for name, member in members.items():
        if name != "header":
            arrays |= _arrays(member, f"{prefix}{name}/") if is_dataclass(member) else {prefix + name: member}
    return arrays
