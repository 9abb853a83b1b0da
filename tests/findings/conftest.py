import pytest
from findings_support import Command, essays, stored


@pytest.fixture
def command(capfd):
    return Command(capfd)


@pytest.fixture
def folder(tmp_path):
    return stored(tmp_path / "essays", *essays())
