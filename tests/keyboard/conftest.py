import pytest

from tests.keyboard.driver import StringWriter


@pytest.fixture
def start(open_assistant):
    writers = []

    def start_one(*given, **options):
        writers.append(StringWriter(open_assistant, *given, **options))
        return writers[-1]

    yield start_one
    for writer in writers:
        writer.leave()
