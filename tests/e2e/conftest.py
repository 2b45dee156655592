"""End-to-end tests drive the built program, with the real sandbox and toolchains."""

import os
import signal
from pathlib import Path

import pytest

pytest.register_assert_rewrite("hiring", "serving", "solution_tables", "support")

from postgres import Postgres  # noqa: E402
from serving import Server  # noqa: E402


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="also run the tests marked slow")


def pytest_configure(config):
    # A background job starts with SIGINT ignored, which the programs under test would inherit.
    signal.signal(signal.SIGINT, signal.default_int_handler)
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


@pytest.fixture(scope="session")
def postgres():
    started = Postgres()
    yield started
    started.close()


@pytest.fixture(scope="module", params=["sqlite", pytest.param("postgres", marks=pytest.mark.slow)])
def new_store(request):
    """Gives Server's arguments for an empty store. With --all, each test runs on both databases."""
    if request.param == "sqlite":
        return dict
    shared = request.getfixturevalue("postgres")
    return lambda: {"postgres": shared, "database": shared.new_database()}


def servers(folders, new_store):
    started = []

    def start(*flags, folder=None, **options):
        store = {} if "database" in options else new_store()
        started.append(Server(folder or folders.mktemp("server"), *flags, **store, **options))
        return started[-1]

    yield start
    for server in started:
        assert server.process.poll() is not None or server.stop() == 0
        assert server.process.returncode in (0, -9), server.log_path.read_text()[-4000:]


@pytest.fixture
def serve(tmp_path_factory, new_store):
    """serve(*flags, env=...) starts a server for this test."""
    yield from servers(tmp_path_factory, new_store)


@pytest.fixture(scope="module")
def serve_module(tmp_path_factory, new_store):
    yield from servers(tmp_path_factory, new_store)


@pytest.fixture(scope="module")
def server(serve_module):
    return serve_module()
