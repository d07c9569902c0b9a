import re
import shutil
import threading
from types import SimpleNamespace

import numpy as np
import pytest
import uvicorn
from fastapi.testclient import TestClient
from playwright.sync_api import expect, sync_playwright

import dss
from dss import workbench
from dss.service import Access, create_app, live_rules, server

EDIT_TOKEN = "the-right-to-edit-rules"
PATIENCE_MS = 60_000

expect.set_options(timeout=PATIENCE_MS)


class Marker:
    """A plugin that marks the example film as it was drawn, and two boxes in any volume. `gate` can hold it up."""

    def __init__(self):
        self.calls, self.gate = 0, threading.Event()
        self.modality, self.teeth, self.numbers = "periapical", [], ("36", "37")
        self.gate.set()

    @dss.hookimpl
    def dss_describe(self):
        return dss.PluginInfo("marks", "1", ("periapical", "cbct"), ("tooth", "caries", "mb2_canal", "root_fracture"))

    @dss.hookimpl
    def dss_recognize(self, scan):
        return self.modality

    @dss.hookimpl
    def dss_analyze(self, scan):
        self.calls += 1
        self.teeth.append(scan.tooth)
        self.gate.wait(60)
        if scan.grid:
            canal = dss.Finding("mb2_canal", 0.9, (30, 30, 50, 50), details={"slices": [10, 30]})
            crack = dss.Finding("root_fracture", 0.1, (30, 30, 50, 50), details={"slices": [10, 30]})
            return dss.Reading(
                [canal, crack], mask=(scan.pixels > 0.9).astype("uint8"), picture=np.zeros((20, 30, 3), "uint8")
            )
        first = dss.Finding("tooth", 0.99, (250, 60, 460, 470), tooth=self.numbers[0])
        second = dss.Finding("tooth", 0.99, (465, 75, 680, 500), tooth=self.numbers[1])
        lesion = dss.Finding("caries", 0.93, (402, 120, 458, 192), within=first, details={"deep": 0.9})
        return dss.Reading([first, second, lesion])


@pytest.fixture
def plugin():
    return Marker()


@pytest.fixture
def film(examples):
    return (examples / "periapical.png").read_bytes()


@pytest.fixture
def clinic(tmp_path, monkeypatch):
    """A clinic's own rules folder."""
    monkeypatch.setattr(live_rules, "POLL_SECONDS", 0.05)
    workbench.init(tmp_path / "clinic")
    return tmp_path / "clinic"


@pytest.fixture
def make_app(plugin):
    def make(rules=None, token=None, names=(), cds=(), **options):
        return create_app(rules, Access(token, EDIT_TOKEN, names, *cds), dss.Host({"caries-cnn": plugin}), **options)

    return make


@pytest.fixture
def connect(make_app):
    """`connect(...)` gives a client of a new service, with no socket between them."""
    clients = []

    def connect(*arguments, editor=False, **options):
        headers = {"Authorization": f"Bearer {EDIT_TOKEN}"} if editor else {}
        clients.append(TestClient(make_app(*arguments, **options), "http://localhost", headers=headers))
        return clients[-1].__enter__()

    yield connect
    for client in clients:
        client.__exit__(None, None, None)


@pytest.fixture
def client(connect):
    return connect()


@pytest.fixture
def listen(make_app):
    """`listen(...)` runs a new service on a free loopback port, and gives its `url` and `edit_token`."""
    running = []

    def listen(*arguments, **options):
        app, listener = make_app(*arguments, **options), server.listen("127.0.0.1", 0)
        port, running_app = listener.getsockname()[1], uvicorn.Server(server.configure(app))
        running.append((running_app, threading.Thread(target=running_app.run, args=[[listener]], daemon=True)))
        running[-1][1].start()
        return SimpleNamespace(
            url=f"http://127.0.0.1:{port}", port=port, edit_token=EDIT_TOKEN, state=app.state.service
        )

    yield listen
    for running_app, thread in running:
        running_app.should_exit = True
        thread.join(30)


@pytest.fixture(scope="module")
def browser():
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def visit(browser):
    """`visit(url)` opens a page. A script error, a breach of the CSP or a request to another site fails the test."""
    contexts, faults = [], []

    def visit(url, width=1440, **options):
        context = browser.new_context(viewport={"width": width, "height": 900}, **options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        context.on("request", lambda sent: re.match(r"http(?!://127\.0\.0\.1:)", sent.url) and faults.append(sent.url))
        page = context.new_page()
        page.goto(url)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert faults == []
