"""Keeping other web sites away from a server that any page in the user's browser could address."""

import re

from flask import Response, request

OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d{1,5})?", re.IGNORECASE)
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def refuse_foreign() -> Response | None:
    """Refuse another host name (DNS rebinding), and anything from another site but a followed link."""
    if not OWN_HOST.fullmatch(request.headers.get("Host", "")):
        return Response("propcast answers only at 127.0.0.1 or localhost.\n", 403, mimetype="text/plain")
    reading = request.method in ("GET", "HEAD")
    if reading and request.headers.get("Sec-Fetch-Dest", "document") == "document":
        return None
    # Scripts send none of these headers; a browser always sends at least one with a post.
    source = request.headers.get("Origin") or request.referrer or request.host_url
    same_origin = request.headers.get("Sec-Fetch-Site", "none") in ("same-origin", "none")
    if same_origin and f"{source}/".startswith(request.host_url):
        return None
    return Response("propcast does not take requests from other sites.\n", 403, mimetype="text/plain")


def add_headers(response: Response) -> Response:
    """Forbid foreign scripts, framing and guessing at types."""
    for name, value in HEADERS.items():
        response.headers.setdefault(name, value)
    return response
