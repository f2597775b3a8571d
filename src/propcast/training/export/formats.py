"""The export that a file's suffix asks for."""

from pathlib import Path

from propcast import saving
from propcast.errors import InputError
from propcast.saving import FilePath, whole_file
from propcast.tables.writer import check_format, write_table
from propcast.training.export.equations import Equations
from propcast.training.export.functions import check_matlab_name, matlab_function, python_function
from propcast.training.export.latex import latex_document
from propcast.training.export.spreadsheet import workbook
from propcast.training.export.weights import weights_table
from propcast.training.fitted import FittedModel

EXPORTED_METHODS = ("lm", "br", "mlp", "lssvm", "tree", "committee")
KINDS = {".py": saving.SCRIPT, ".m": saving.SCRIPT, ".tex": None, ".xlsx": saving.WORKBOOK}


def check_export(method: str, path: FilePath) -> None:
    """Refuse, before any training, an export that could not be written."""
    if method not in EXPORTED_METHODS:
        raise InputError(f"Only the methods {', '.join(EXPORTED_METHODS)} can be exported; the method is {method}.")
    suffix = Path(path).suffix.lower()
    if suffix == ".m":
        check_matlab_name(Path(path).stem)
    if suffix not in KINDS:
        try:
            check_format(path)
        except InputError as error:
            raise InputError(f"Cannot export to {path}. End its name in .py, .m, .tex, .xlsx or .csv.") from error


def export_model(model: FittedModel, path: FilePath) -> None:
    """Write one export."""
    check_export(model.header["method"], path)
    equations, suffix = Equations.of(model), Path(path).suffix.lower()
    if suffix not in KINDS:
        write_table(weights_table(equations), path)
        return
    with whole_file(path) as scratch:
        scratch.write_bytes(exported(equations, Path(path).name))


def exported(equations: Equations, name: str) -> bytes:
    """The contents of a file of this name, whose suffix is one of `KINDS`."""
    suffix = Path(name).suffix.lower()
    if suffix == ".xlsx":
        return workbook(equations)
    if suffix == ".m":
        return matlab_function(equations, Path(name).stem).encode()
    return (python_function if suffix == ".py" else latex_document)(equations).encode()
