"""The warm paths on other toolchains than the ones on PATH."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import ASSAY, EXAMPLES, assay, json_lines

pytestmark = pytest.mark.slow

CONDA_PACKAGES = ["python=3.14", "pytest", "numpy", "nodejs", "openjdk", "go-nocgo"]
# What no toolchain may get wrong: the tricks, and the harmless habits.
ESSENTIALS = "fooled or trick or habit or feature or every_way"


def debian():
    return "/usr/bin:/bin", {"python": "/usr/bin/python3", "go": "/usr/lib/go/bin/go"}


def conda_forge():
    prefix = ASSAY.parent / "conda-forge"
    if not (prefix / "bin/go").exists():
        if not shutil.which("micromamba"):
            pytest.skip("micromamba is not installed")
        create = ["micromamba", "create", "--yes", "--quiet", "--channel=conda-forge"]
        subprocess.run([*create, f"--prefix={prefix}", *CONDA_PACKAGES], check=True)
    return f"{prefix}/bin:/usr/bin:/bin", {}


@pytest.fixture(params=[debian, conda_forge], scope="module")
def toolchains(request):
    path, chosen = request.param()
    return {"PATH": path, **{f"ASSAY_{name.upper()}": value for name, value in chosen.items()}}


def test_the_examples_are_sound(toolchains):
    finished = assay("check", EXAMPLES, "--json", env=toolchains, timeout=1200)
    assert [line for line in json_lines(finished.stdout) if not line["ok"]] == []
    assert finished.returncode == 0, finished.stderr


def test_tricks_fail_and_habits_pass(toolchains):
    here = Path(__file__).parent
    files = [
        path for name in ("python", "go", "java", "node") for path in here.glob(f"test_{name}*.py")
    ]
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        "-p",
        "no:cacheprovider",
        "-k",
        ESSENTIALS,
        *files,
    ]
    finished = subprocess.run(command, env=os.environ | toolchains, capture_output=True, text=True)
    assert finished.returncode == 0, finished.stdout[-8000:]
