import pytest

from tests.frontends.lsp.client import Client


@pytest.fixture(scope="session")
def editor(tmp_path_factory):
    """One server for the tests that leave the profile alone."""
    client = Client(tmp_path_factory.mktemp("lsp"))
    yield client
    assert client.close() == ""
