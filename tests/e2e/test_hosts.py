"""The sandbox suite on each kind of host that users have."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from support import ASSAY, EXAMPLES, ROOT, environment, json_lines

pytestmark = pytest.mark.skipif(os.geteuid() != 0, reason="it takes root to imitate other hosts")

PROGRAMS = "assay assay-runner assay-launcher assay-probe libassay-confine.so sandbox_test trespass restricted"
USER = ["setpriv", "--reuid=4321", "--regid=4321", "--clear-groups"]
NO_NAMESPACES = ["./restricted", "namespaces", "--"]
NEITHER = ["./restricted", "namespaces", "landlock", "--"]
DOCKER_CAPABILITIES = (
    "chown dac_override fowner fsetid kill setgid setuid setpcap sys_chroot mknod setfcap"
)
# As in a default Docker container: root with few capabilities, and no cgroup to write.
CONTAINER = [
    *(
        "unshare",
        "--mount",
        "sh",
        "-c",
        'mount -t tmpfs -o ro none /sys/fs/cgroup && exec "$@"',
        "-",
    ),
    *("setpriv", "--bounding-set=-all" + "".join(f",+{c}" for c in DOCKER_CAPABILITIES.split())),
]
HOSTS = {
    "ordinary user": (USER, "namespaces polling"),
    "container with namespaces": (CONTAINER, "namespaces polling"),
    "default container": (CONTAINER + NO_NAMESPACES, "landlock polling"),
    "ordinary user without namespaces": (USER + NO_NAMESPACES, "landlock polling"),
}


@pytest.fixture(scope="module")
def installed():
    """A copy that any user can reach."""
    with tempfile.TemporaryDirectory(prefix="installed-") as name:
        folder = Path(name)
        folder.chmod(0o755)
        for program in PROGRAMS.split():
            shutil.copy(ASSAY.parent / program, folder)
        shutil.copytree(ROOT / "harness", folder / "harness")
        yield folder


@pytest.fixture
def run_on(installed):
    with tempfile.TemporaryDirectory(prefix="home-") as home:
        os.chmod(home, 0o777)

        def run(host, *command, **variables):
            extra = {"HOME": home, "PATH": "/usr/bin:/bin", **variables}
            return subprocess.run(
                [*host, *command],
                cwd=installed,
                env=environment(extra),
                capture_output=True,
                text=True,
                timeout=300,
            )

        yield run


@pytest.mark.parametrize("host", HOSTS)
def test_sandbox_suite(run_on, host):
    prefix, sandbox = HOSTS[host]
    finished = run_on(prefix, "./sandbox_test", TEST_SANDBOX=sandbox)
    assert finished.returncode == 0, finished.stdout + finished.stderr


def test_a_user_without_a_home_can_grade(run_on, installed):
    (installed / "script.py").write_text("assert answer == 42\n")
    (installed / "solution.py").write_text("answer = 42\n")
    with tempfile.TemporaryDirectory() as spare:
        os.chmod(spare, 0o1777)
        finished = run_on(
            USER,
            "./assay",
            "grade",
            "--tests",
            "script.py",
            "solution.py",
            HOME="/nonexistent",
            TMPDIR=spare,
        )
        assert finished.returncode == 0, finished.stdout + finished.stderr
        assert os.listdir(spare) == ["assay-cache-4321"]


def test_a_host_that_cannot_isolate_runs_nothing(run_on, tmp_path):
    doctor = run_on(NEITHER, "./assay", "doctor")
    assert doctor.returncode == 3
    assert "seccomp=unconfined" in doctor.stderr

    (tmp_path / "script.py").write_text("assert True\n")
    (tmp_path / "solution.py").write_text(f"open('{tmp_path}/ran', 'w')\n")
    command = [
        "./assay",
        "grade",
        "--json",
        "--tests",
        tmp_path / "script.py",
        tmp_path / "solution.py",
    ]
    refused = run_on(NEITHER, *command)
    assert (refused.returncode, refused.stdout) == (3, "")
    assert not (tmp_path / "ran").exists()

    unsafe = run_on(NEITHER, *command, "--unsafe-no-sandbox")
    (result,) = json_lines(unsafe.stdout)
    assert (result["verdict"], result["isolation"]) == ("ACCEPTED", "none")
    assert (tmp_path / "ran").exists()
    assert "no isolation" in unsafe.stderr


@pytest.mark.slow
def test_every_language_without_namespaces():
    host = [*CONTAINER, ASSAY.parent / "restricted", "namespaces", "--"]
    options = {"env": environment(), "capture_output": True, "text": True}
    checked = subprocess.run([*host, ASSAY, "check", EXAMPLES], **options)
    assert checked.returncode == 0, checked.stdout + checked.stderr
    assert "Landlock" in checked.stderr
    habits = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        "-p",
        "no:cacheprovider",
        "-k",
        "habit or every_way",
    ]
    tested = subprocess.run([*host, *habits, Path(__file__).parent], **options)
    assert tested.returncode == 0, tested.stdout[-8000:]


@pytest.mark.slow
def test_pure_cgroup_v2_in_debians_kernel(installed):
    booted = subprocess.run(
        [ROOT / "tests/vm/boot", installed],
        capture_output=True,
        text=True,
        errors="replace",
        timeout=1200,
    )
    names = re.findall(r"^\s*check (\S+)", (ROOT / "tests/vm/guest").read_text(), re.M)
    results = dict(re.findall(r"RESULT (\S+) (\d+)", booted.stdout))
    assert results == dict.fromkeys(names, "0"), booted.stdout + booted.stderr
