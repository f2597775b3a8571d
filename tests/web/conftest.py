import html
import re
import subprocess
import sys

import pytest

from propcast.web.app import create_app

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="session")
def client():
    """The application, called without a socket."""
    return create_app().test_client()


@pytest.fixture(scope="session")
def link():
    """The address of the first link on a page whose text or label starts with some words."""

    def find(answer, words):
        found = re.search(rf'<a\b[^>]*?href="([^"]*)"[^>]*?(?:>|aria-label="){re.escape(words)}', answer.text)
        return html.unescape(found[1]).partition("#")[0]

    return find


@pytest.fixture(scope="session")
def server():
    """The address of a real `propcast serve`."""
    command = [sys.executable, "-m", "propcast", "serve", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+", process.stdout.readline())[0]
        finally:
            process.terminate()


@pytest.fixture(scope="session")
def browser(chromium):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def page(browser, server):
    """A browser tab. A script error, a breach of the content policy or a request to elsewhere fails the test."""
    tab, faults = browser.new_page(base_url=server), []
    tab.on("pageerror", lambda error: faults.append(error))
    tab.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
    tab.on("request", lambda request: request.url.startswith((server, "data:")) or faults.append(request.url))
    yield tab
    tab.close()
    assert not faults
