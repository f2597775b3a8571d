"""The page under Waitress, on the loopback address only."""

import errno
import logging
import socket
from typing import Any

import waitress

from propcast.errors import Hint, InputError
from propcast.web.app import create_app
from propcast.web.uploads import UPLOAD_BYTES

HOST = "127.0.0.1"


def listen(port: int) -> Any:
    """A server bound to `port`, ready to `run()`."""
    try:
        bound = socket.create_server((HOST, port))
    except OSError as error:
        cause = "is in use, perhaps by another propcast" if error.errno == errno.EADDRINUSE else "cannot be opened"
        raise InputError(f"Port {port} {cause}.", Hint("Choose another, or a free one", "port", "0")) from error
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # it warns whenever a request has to wait
    # The app explains an upload that is too large; Waitress cuts off only one that is absurdly so.
    return waitress.create_server(create_app(), sockets=[bound], threads=8, max_request_body_size=10 * UPLOAD_BYTES)


def address(server: Any) -> str:
    """Where a browser finds the server."""
    return f"http://{HOST}:{server.effective_port}/"
