import os
import re
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import pytest

from propcast.web.server import listen

fetch = build_opener(ProxyHandler({})).open


def test_only_loopback_is_bound():
    server = listen(0)
    assert server.socket.getsockname()[0] == "127.0.0.1"
    server.close()


def test_a_port_in_use_gets_a_clear_message(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = run("serve", "--port", port, "--no-browser")
    assert result.exit_code == 1 and f"Port {port} is in use" in result.output


def test_twenty_clients_at_once_get_what_each_gets_alone(server):
    def visit(number):
        material = f"[C{2 + number % 5}mim][NTf2]"
        measured = f"T (K),viscosity (mPa s)\n300,{40 + number}" * (number % 2)
        rows = urlencode({"pasted": f"C,H\n{40 + number},6", "kind": "fuel"}).encode()
        requests = [
            (f"/?{urlencode({'material': material, 'measured': measured})}", None),
            (f"/api/predict?{urlencode({'material': material, 'property': 'density', 'T': 300 + number})}", None),
            (f"/fuel?C={40 + number}&H=6", None),
            ("/table", rows),
        ]
        return [re.sub(rb"/table/[\w-]+", b"", fetch(server + path, body).read()) for path, body in requests]

    with ThreadPoolExecutor(20) as clients:
        together = list(clients.map(visit, range(20)))
    assert together == [visit(number) for number in range(20)]
    assert len({answers[3] for answers in together}) == 20


@pytest.mark.skipif(os.name != "posix", reason="sends a signal")
def test_stopping_the_server_ends_its_training_and_leaves_no_file(tmp_path):
    command = [sys.executable, "-m", "propcast", "serve", "--port", "0", "--no-browser"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, text=True, env=os.environ | {"TMPDIR": str(tmp_path)}, **pipes) as process:
        try:
            home = re.search(r"http://\S+", process.stdout.readline())[0]
            fetch(fetch(f"{home}train", b"example=yes").url, b"target=viscosity&method=committee")
            assert any(tmp_path.iterdir())
        finally:
            process.terminate()
        # The pipe closes only once every process that shares it has gone.
        assert process.communicate(timeout=30)[0] == ""
    assert process.returncode == 0 and not any(tmp_path.iterdir())
