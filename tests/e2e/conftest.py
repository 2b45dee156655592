"""End-to-end tests drive the built program, with the real sandbox and toolchains."""

import os
from pathlib import Path

import pytest

pytest.register_assert_rewrite("solution_tables", "support")


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="also run the tests marked slow")


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: runs only with --all")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--all"):
        slow = [item for item in items if item.get_closest_marker("slow")]
        config.hook.pytest_deselected(items=slow)
        items[:] = [item for item in items if not item.get_closest_marker("slow")]


@pytest.fixture(scope="session")
def datasets():
    if "ASSAY_DATASETS" not in os.environ:
        pytest.skip("ASSAY_DATASETS does not name the folder of public data sets")
    return Path(os.environ["ASSAY_DATASETS"])
