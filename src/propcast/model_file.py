"""The model file: a zip of `model.json` and `.npy` arrays. Loading never runs code from the file."""

import io
import json
import math
import zipfile
import zlib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from propcast import limits
from propcast.errors import InputError, ModelFileError
from propcast.saving import FilePath, whole_file

FORMAT_VERSION = 2
SHIPPED = Path(__file__).parent / "shipped"
LIQUID_KINDS = ("liquid", "mixture")  # of the models that take a material, T and P
HEADER = "model.json"
HEADER_BYTES = 50_000_000

Arrays = Mapping[str, NDArray[Any]]
Model = TypeVar("Model")


def write_model(path: FilePath, kind: str, header: Mapping[str, Any], arrays: Arrays) -> None:
    """Save a model. The same model always gives the same bytes. Store other bytes as an array of uint8."""
    described = {**header, "format": "propcast", "format_version": FORMAT_VERSION, "kind": kind}
    with whole_file(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        archive.writestr(zipfile.ZipInfo(HEADER), json.dumps(described), zipfile.ZIP_DEFLATED)
        for name, array in arrays.items():
            content = io.BytesIO()
            np.save(content, array, allow_pickle=False)
            # Dense numbers shrink little, and unpacking them would slow every start.
            packing = zipfile.ZIP_STORED if np.count_nonzero(array) > array.size / 4 else zipfile.ZIP_DEFLATED
            archive.writestr(zipfile.ZipInfo(f"{name}.npy"), content.getvalue(), packing)
        unpacked = sum(entry.file_size for entry in archive.infolist())
        limits.check(unpacked, limits.MODEL_UNPACKED_BYTES, "bytes in the model", "Fit a smaller one.")


def read_model(path: FilePath, restore: Callable[[dict[str, Any], Arrays], Model]) -> Model:
    """The model that `restore` makes of a file's header and arrays. Whatever it stumbles on counts as damage."""
    try:
        return restore(*_read(path))
    except InputError:
        raise
    except OSError as error:
        raise ModelFileError(f"Could not open the model {path}: {error.strerror or error}.") from error
    except (
        zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, LookupError, ValueError, TypeError, AttributeError
    ) as error:  # fmt: skip
        raise ModelFileError(
            f"{path} is damaged or is not a propcast model ({error}). Copy it again, or train it anew."
        ) from error


def _read(path: FilePath) -> tuple[dict[str, Any], Arrays]:
    with zipfile.ZipFile(path) as archive:
        unpacked = sum(entry.file_size for entry in archive.infolist())
        limits.check(unpacked, limits.MODEL_UNPACKED_BYTES, f"bytes in the model {path} once unpacked")
        limits.check(archive.getinfo(HEADER).file_size, HEADER_BYTES, f"bytes in the description of the model {path}")
        header = json.loads(archive.read(HEADER))
        if header["format_version"] > FORMAT_VERSION:
            raise ModelFileError(
                f"{path} has format version {header['format_version']}, from a newer propcast; "
                f"this one reads up to version {FORMAT_VERSION}. Upgrade propcast."
            )
        names = [name for name in archive.namelist() if name.endswith(".npy")]
        return header, {name.removesuffix(".npy"): _array(archive.read(name)) for name in names}


def _array(content: bytes) -> NDArray[Any]:
    # np.load would allocate whatever shape the header claims; frombuffer checks it against the bytes there are.
    stream = io.BytesIO(content)
    np.lib.format.read_magic(stream)
    shape, fortran_order, dtype = np.lib.format.read_array_header_1_0(stream)
    flat = np.frombuffer(content, dtype, math.prod(shape), stream.tell())
    return flat.reshape(shape, order="F" if fortran_order else "C")
