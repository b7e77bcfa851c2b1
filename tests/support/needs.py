"""What a test may need from outside the checkout."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def program(name):
    """The path of a program. Without it a test skips, or fails in CI."""
    if found := shutil.which(name):
        return found
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")


def outside_data(name):
    """A third-party data set that the project does not ship."""
    folder = os.environ.get("ORKEON_TEST_DATA")
    if not folder or not Path(folder, name).exists():
        pytest.skip(f"ORKEON_TEST_DATA does not name a folder that holds {name}")
    return Path(folder, name)
