import os
import shutil
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from propcast.cli import main

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def _require(present, reason):
    if not present:
        if os.environ.get("PROPCAST_TEST_ALL"):
            pytest.fail(reason)
        pytest.skip(reason)


@pytest.fixture(scope="session")
def require():
    """`require(present, reason)` skips a test that lacks something, or fails it where everything must run."""
    return _require


@pytest.fixture(scope="session")
def data():
    """The folder of public measurements."""
    folder = os.environ.get("PROPCAST_DATA")
    _require(folder and Path(folder).is_dir(), "needs the public data: set PROPCAST_DATA")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def chromium():
    """The path of a Chromium browser."""
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    _require(path, "needs chromium on PATH")
    return path


@pytest.fixture(scope="session")
def libreoffice(tmp_path_factory):
    """`libreoffice(folder, suffix, *files)` saves files again. Making its profile is slow, so all tests share one."""
    _require(shutil.which("soffice"), "needs LibreOffice's soffice on PATH")
    profile = f"-env:UserInstallation={tmp_path_factory.mktemp('profile').as_uri()}"

    def convert(folder, suffix, *arguments):
        command = ["soffice", profile, "--headless", "--convert-to", suffix, "--outdir", folder, *arguments]
        subprocess.run(command, check=True, capture_output=True, timeout=300)

    return convert


@pytest.fixture
def run():
    """Run the command line in this process. A traceback fails the test."""
    return lambda *words, **options: CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False, **options)
