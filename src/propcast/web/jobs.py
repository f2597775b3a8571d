"""Training in a process of its own, so that the page stays responsive and a cancel really stops the work."""

import atexit
import io
import multiprocessing
import os
import signal
import tempfile
import threading
import time
import warnings
import weakref
import zipfile
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from propcast.errors import InputError
from propcast.web.uploads import Upload
from propcast.web.wording import for_page

MOST_RUNNING = 2
_places = threading.BoundedSemaphore(MOST_RUNNING)


class Job:
    """One training. `state` goes from "running" to "done", "failed" or "cancelled". `files` are what it made."""

    def __init__(self, upload: Upload, reading: Mapping[str, Any], choices: Mapping[str, Any], back: str) -> None:
        if not _places.acquire(blocking=False):
            raise InputError(f"{MOST_RUNNING} trainings are running already. Wait for one to end, or cancel it.")
        self.name, self.back = upload.name, back
        self.state, self.message, self.stage, self.done, self.total = "running", "", "Starting", 0, 0
        self.asked, self.started = (upload, reading, choices), time.strftime("%H:%M:%S")
        self.files: dict[str, bytes] = {}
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
        self.files, self.message = outcome.get("files", {}), outcome.get("message", "")
        self.state = outcome["state"]


class Trainings:
    """The trainings that each browser has started, newest first, by their tokens.

    A browser sees only its own, as a token is all that it takes to read a result.
    """

    def __init__(self) -> None:
        self._started: list[tuple[str, str, weakref.ref[Job]]] = []
        self._lock = threading.Lock()

    def start(self, browser: str, keep: Callable[[Job], str], asked: tuple[Upload, Any, Any], back: str) -> str:
        """The token of a new job, which `keep` gives it; or that of the same one, if it is running already."""
        with self._lock:
            self._started = [entry for entry in self._started if entry[2]() is not None]
            for _, token, reference in self._started:
                if (job := reference()) and job.state == "running" and job.asked == asked:
                    return token
            job = Job(*asked, back)
            self._started.insert(0, (browser, token := keep(job), weakref.ref(job)))
            return token

    def of(self, browser: str) -> dict[str, Job]:
        """Those that are still kept."""
        found = {token: reference() for owner, token, reference in self._started if browser and owner == browser}
        return {token: job for token, job in found.items() if job}


def _train(news: Any, upload: Upload, reading: Mapping[str, Any], choices: Mapping[str, Any], folder: Path) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which then ends this process
    if hasattr(os, "nice"):
        os.nice(5)
    from propcast.rebuild.comparison import compare
    from propcast.report.manuscript import paper_files
    from propcast.report.training import training_report
    from propcast.tables.reader import read_table
    from propcast.training.liquid_rows import OWN_METHOD
    from propcast.training.workflow import train

    def progress(stage: str, done: int, total: int) -> None:
        news.send({"progress": (stage, done, total)})

    options: dict[str, Any] = dict(choices, progress=progress)
    methods, figure_width = options.pop("methods"), options.pop("figure_width", None)
    warnings.simplefilter("ignore", UserWarning)  # the report gives them
    try:
        table = read_table(upload.content, name=upload.name, **reading)
        if methods[1:] or methods == [OWN_METHOD]:
            result: Any = compare(table, methods=methods, **options)
        else:
            result = train(table, method=methods[0], **options)
        progress("Writing the report", 0, 0)
        report = training_report(result, for_page)
        result.save(folder / "model.propcast")
        files = {"report": report.html().encode(), "model": (folder / "model.propcast").read_bytes()}
        if figure_width:
            progress("Drawing the figures for print", 0, 0)
            files["paper"] = _zipped(paper_files(result, report, figure_width))
        news.send({"state": "done", "files": files})
    except InputError as error:
        news.send({"state": "failed", "message": for_page(error)})


def _zipped(files: Iterable[tuple[str, bytes]]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, file in files:
            archive.writestr(name, file)
    return content.getvalue()
