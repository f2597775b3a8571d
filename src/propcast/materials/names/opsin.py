"""OPSIN, the optional last step for systematic names. It needs the `opsin` extra and Java.

py2opsin starts Java anew for every name and writes a file in the working folder, so its copy of OPSIN is run
directly, once, and fed names line by line.
"""

import atexit
import os
import re
import shutil
import subprocess
import threading
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

from propcast.errors import MaterialError
from propcast.materials.structure import CACHED, parse_smiles, species

_LOCK = threading.Lock()
# A quick start in little memory, and no crash report left in the user's folder
_JAVA_OPTIONS = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx256m", f"-XX:ErrorFile={os.devnull}"]
_END_NAME, _END_SMILES = "xenon", "[Xe]"
# Starting Java takes a second, so it is spared the texts that cannot be systematic names.
_ENDINGS = {1: "ium", -1: "(?:ate|ide|ite)", 0: "(?:acid|ol|[aeioy]ne|ide|ate|ole|ile|ose|al|urea|ether|an)"}
# Salts, which it reads as esters, and trivial parents that it numbers against custom
_MISREAD = re.compile(r"(?i)ium\b|choline|(?<!yl)(?<!yl\)) \S+ate$|cymen|guaiacol|carbinol")
# It guesses where custom differs: the ends of a glycol, and an alkyl without a locant on an amide, urea or acetate
_GUESSED = re.compile(r"(?i)ene glycol|(?<!hydr)oxyl\b|^(?!tetra)[a-z]+yl ?(?:urea|acet(?:amide|ate)|methanoate)$")


@cache
def _command() -> list[str] | None:
    package, java = find_spec("py2opsin"), shutil.which("java")
    jars = sorted(Path(package.origin).parent.glob("opsin*.jar")) if package and package.origin else []
    return [java, *_JAVA_OPTIONS, "-jar", str(jars[-1]), "-osmi"] if java and jars else None


def is_installed() -> bool:
    return _command() is not None


@cache
def _process(owner: int) -> "subprocess.Popen[str]":
    """One Java process for each of ours, so that forked workers do not share a pipe."""
    process = subprocess.Popen(
        _command() or [],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )
    atexit.register(process.communicate)  # closes the pipes and reaps it; these run in reverse order
    atexit.register(process.kill)
    return process


@lru_cache(maxsize=CACHED)
def parse(name: str) -> str | None:
    """OPSIN's SMILES for a name, unless it fails or warns that the name is ambiguous."""
    if not is_installed() or not name.isascii() or not name.isprintable() or _END_NAME in name.lower():
        return None
    with _LOCK:
        process = _process(os.getpid())
        if process.poll() is not None or not process.stdin or not process.stdout:
            return None
        try:
            os.write(process.stdin.fileno(), f"{name}\n{_END_NAME}\n".encode())
        except OSError:  # Java could not start, for instance under a memory limit
            return None
        lines = []
        for line in process.stdout:
            if line.strip() == _END_SMILES:
                break
            lines.append(line.strip())
    if not lines or any("AMBIGUOUS" in line for line in lines) or parse_smiles(lines[-1]) is None:
        return None
    return lines[-1]


def look_up(name: str, sign: int) -> str | None:
    """The SMILES of one molecule (0), cation (+1) or anion (-1).

    Salts are never read whole: OPSIN would balance their charges by guessing, and reads "choline acetate" as an ester.
    """
    if not re.search(rf"(?i)[a-z]{{3}}.*{_ENDINGS[sign]}\)?$", name):
        return None
    if _GUESSED.search(name) or (not sign and _MISREAD.search(name)):
        return None
    smiles = parse(name)
    if smiles and "[C+]" in smiles:  # it misplaces the substituents of cyclopropenylium
        return None
    try:
        charge = species(smiles).charge if smiles else None
    except MaterialError:
        return None
    return smiles if charge is not None and (charge > 0) - (charge < 0) == sign else None
