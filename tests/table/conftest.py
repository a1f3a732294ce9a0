import os
import shutil
from contextlib import closing

import pytest
from starlette.testclient import TestClient
from table.rig import CHROMIUM_FLAGS, Chair, served

from powderburn.journal.store import Journal
from powderburn.web.app import create_app


@pytest.fixture
def journal(tmp_path):
    with closing(Journal(tmp_path / "data")) as opened:
        yield opened


@pytest.fixture
def client(journal):
    with TestClient(create_app(journal), base_url="http://127.0.0.1") as made:
        yield made


@pytest.fixture
def sit(journal, client):
    """Put a fight on the table, start it unless told not to, and take the game master's chair."""

    def sit(fight, start=True):
        chair = Chair(client, f"/t/{journal.seats.game_master().token}/fights/{journal.create(fight)}")
        if start:
            chair.do("/time", span="round")
        return chair

    return sit


@pytest.fixture(scope="module")
def chromium():
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=CHROMIUM_FLAGS)


@pytest.fixture(scope="module")
def first_page(tmp_path_factory):
    """The game master's link to a real server that the browser tests share."""
    with served(tmp_path_factory.mktemp("data")) as (_, url):
        yield url


@pytest.fixture
def device(chromium):
    """Open a link on a laptop or a phone. An error in a script fails the test."""
    contexts, errors = [], []

    def device(url, phone=False, **more):
        size = {"width": 360, "height": 640} if phone else {"width": 1366, "height": 768}
        contexts.append(chromium.new_context(viewport=size, **more))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(url)
        return page

    yield device
    for context in contexts:
        context.close()
    assert not errors
