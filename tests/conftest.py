import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def corpora():
    """The folder with gum/ and disrpt/."""
    folder = os.environ.get("DISCAS_CORPORA")
    if not folder:
        pytest.skip("set DISCAS_CORPORA to the folder that holds gum/ and disrpt/")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def format_samples(corpora):
    """Files written by other tools, in formats/ beside the corpora."""
    folder = corpora.parent / "formats"
    if not folder.is_dir():
        pytest.skip("there is no formats/ folder beside DISCAS_CORPORA")
    return folder
