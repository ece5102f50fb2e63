"""These need Windows and take over its keyboard, so only `make test-windows` runs them."""

import os
import sys

import pytest

if sys.platform == "win32" and "WINEPREFIX" in os.environ:
    from tests.windows.desktop import Form, Writer
else:
    collect_ignore_glob = ["*"]


@pytest.fixture(scope="session")
def running_form():
    form = Form()
    yield form
    form.close()


@pytest.fixture
def form(running_form):
    for field in reversed([name for name in running_form.ask() if name != "focus"]):
        running_form.field = field
        running_form.put("‸")
    running_form.focus("text")
    yield running_form
    running_form.let_go()


@pytest.fixture
def writer(form, open_assistant):
    writer = Writer(form, open_assistant)
    yield writer
    writer.leave()
