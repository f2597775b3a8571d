"""Training in a process of its own, so that the page stays responsive and a cancel really stops the work."""

import atexit
import multiprocessing
import os
import signal
import tempfile
import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from propcast.errors import InputError
from propcast.web.uploads import Upload
from propcast.web.wording import for_page

MOST_RUNNING = 2
_places = threading.BoundedSemaphore(MOST_RUNNING)


class Job:
    """One training. `state` goes from "running" to "done", "failed" or "cancelled"."""

    def __init__(self, upload: Upload, reading: Mapping[str, Any], choices: Mapping[str, Any], back: str) -> None:
        if not _places.acquire(blocking=False):
            raise InputError(f"{MOST_RUNNING} trainings are running already. Wait for one to end, or cancel it.")
        self.name, self.back = upload.name, back
        self.state, self.message, self.stage, self.done, self.total = "running", "", "Starting", 0, 0
        self.report = self.model = b""
        self._folder = tempfile.TemporaryDirectory(prefix="propcast-")
        context = multiprocessing.get_context("spawn")  # forking a server that has threads can deadlock
        self._news, sender = context.Pipe(duplex=False)
        arguments = (sender, upload, reading, choices, Path(self._folder.name))
        self._process = context.Process(target=_train, args=arguments, daemon=True)
        self._process.start()
        sender.close()
        self._cancelled = False
        self._follower = threading.Thread(target=self._follow, daemon=True)
        atexit.register(self.cancel)  # or the exit could halt the follower halfway through removing the folder
        self._follower.start()

    def cancel(self) -> None:
        """Stop the work now, and return once it has stopped."""
        self._cancelled = True
        self._process.kill()
        self._follower.join()

    def _follow(self) -> None:
        outcome: dict[str, Any] = {}
        with suppress(EOFError, OSError), self._news:
            while "state" not in (news := self._news.recv()):
                self.stage, self.done, self.total = news["progress"]
            outcome = news
        self._process.join()
        self._folder.cleanup()
        atexit.unregister(self.cancel)
        _places.release()
        died: dict[str, Any] = {
            "state": "failed",
            "message": "The training stopped unexpectedly. The terminal may say why.",
        }
        if not outcome:
            outcome = {"state": "cancelled"} if self._cancelled else died
        self.report, self.model = outcome.get("report", b""), outcome.get("model", b"")
        self.message, self.state = outcome.get("message", ""), outcome["state"]


def _train(news: Any, upload: Upload, reading: Mapping[str, Any], choices: Mapping[str, Any], folder: Path) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which then ends this process
    if hasattr(os, "nice"):
        os.nice(5)
    from propcast.rebuild.comparison import compare
    from propcast.report.training import training_report
    from propcast.tables.reader import read_table
    from propcast.training.workflow import train

    def progress(stage: str, done: int, total: int) -> None:
        news.send({"progress": (stage, done, total)})

    options: dict[str, Any] = dict(choices, progress=progress)
    methods = options.pop("methods")
    try:
        table = read_table(upload.content, name=upload.name, **reading)
        result = (
            compare(table, methods=methods, **options) if methods[1:] else train(table, method=methods[0], **options)
        )
        progress("Writing the report", 0, 0)
        report = training_report(result, for_page)
        result.save(folder / "model.propcast")
        files = {"report": report.html().encode(), "model": (folder / "model.propcast").read_bytes()}
        news.send({"state": "done", **files})
    except InputError as error:
        news.send({"state": "failed", "message": str(error)})
