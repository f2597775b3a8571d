"""`propcast serve`: the local web page."""

import click


@click.command()
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8350, show_default=True, help="The port; 0 picks a free one."
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def command(port: int, no_browser: bool) -> None:
    """Open propcast in the browser. The page works offline, and only this computer can reach it."""
    import signal
    import threading
    import webbrowser

    from propcast.web.server import address, listen

    server = listen(port)
    click.echo(f"propcast is at {address(server)}  (Ctrl-C stops it)")
    if not no_browser:  # a text browser would otherwise block the server that it waits for
        threading.Thread(target=webbrowser.open, args=[address(server)], daemon=True).start()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that any training is stopped too
    server.run()
