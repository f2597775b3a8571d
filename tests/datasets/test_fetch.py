import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from propcast.datasets import fetch
from propcast.datasets.sources import SOURCES, Source
from propcast.errors import DataError

NAME, CONTENT = "il/MP.csv", b"T,value\n" * 500


class Upstream(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(404 if self.path == "/gone" else 200)
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        self.wfile.write({"/cut": CONTENT[:100], "/changed": CONTENT.upper()}.get(self.path, CONTENT))

    def log_message(self, *_):
        pass


@pytest.fixture
def pin(tmp_path, monkeypatch):
    """`pin(path)` points the one public file at a server of our own, with an empty cache."""
    monkeypatch.delenv("PROPCAST_DATA", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(fetch, "cache_folder", lambda: tmp_path)
    for name in list(SOURCES):
        monkeypatch.delitem(SOURCES, name)
    with HTTPServer(("127.0.0.1", 0), Upstream) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        address, sha256 = f"http://127.0.0.1:{server.server_port}", hashlib.sha256(CONTENT).hexdigest()
        yield lambda path: monkeypatch.setitem(SOURCES, NAME, Source(address + path, sha256, "Test"))
        server.shutdown()


def test_nothing_is_downloaded_until_asked(pin, run):
    pin("/whole")
    with pytest.raises(DataError, match="has not been downloaded"):
        fetch.fetch(NAME)
    assert run("data", "--download").exit_code == 0
    assert fetch.fetch(NAME).read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("path", "message"), [("/cut", "Could not download"), ("/gone", "Could not download"), ("/changed", "corrupt")]
)
def test_a_failed_download_says_so_and_keeps_nothing(pin, tmp_path, path, message):
    pin(path)
    with pytest.raises(DataError, match=message):
        fetch.download(NAME)
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_a_damaged_cache_is_noticed_and_mended(pin):
    pin("/whole")
    fetch.download(NAME).write_bytes(b"T")
    with pytest.raises(DataError, match="damaged"):
        fetch.fetch(NAME)
    assert fetch.download(NAME).read_bytes() == CONTENT


def test_the_data_folder_is_read_as_it_is(tmp_path, monkeypatch):
    monkeypatch.setenv("PROPCAST_DATA", str(tmp_path))
    with pytest.raises(DataError, match="has no file il/MP"):
        fetch.fetch(NAME)
    (tmp_path / "il").mkdir()
    (tmp_path / NAME).write_text("my own copy")
    assert fetch.fetch(NAME).read_text() == "my own copy"
