"""assay as it is installed, away from its checkout and for an ordinary user.

The tests that take minutes need TEST_DEBIAN_ROOT: a folder with a bare Debian 12, which debootstrap
makes there if it is missing.
"""

import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest
import requests
from support import ASSAY, ROOT, assay, environment

USER = "setpriv --reuid=4321 --regid=4321 --clear-groups env HOME=/tmp/home"
PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin"
AUTHORITIES = "/usr/local/share/ca-certificates"
# Package registries may be mirrors under this host's own certificate authority.
TRUST = dict.fromkeys(("PIP_CERT", "NODE_EXTRA_CA_CERTS"), "/etc/ssl/certs/ca-certificates.crt")

needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="it takes root to be somebody else")


def run(*command, **options):
    finished = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert finished.returncode == 0, finished.stdout[-6000:] + finished.stderr[-6000:]
    return finished.stdout.strip()


class Host:
    """Runs shell commands in a mount namespace that `preparation` has arranged."""

    def __init__(self, preparation, variables=None):
        self.preparation = preparation
        self.variables = {"PATH": PATH, "HOME": "/root", **TRUST, **(variables or {})}

    @classmethod
    def within(cls, root, variables=None):
        """Not chroot, inside which no user namespace can be made."""
        shared = "for d in dev proc sys; do mount --rbind /$d $d; done"
        entering = f"mount --bind {root} {root} && cd {root} && {shared} && pivot_root . mnt"
        return cls(f"{entering} && umount -l /mnt", variables)

    def command(self, line):
        return ["unshare", "--mount", "bash", "-ec", f"{self.preparation}; cd /; {line}"]

    def run(self, line):
        return run(*self.command(line), env=self.variables)

    @contextmanager
    def serving(self, line):
        with (
            tempfile.TemporaryFile("w+") as log,
            subprocess.Popen(
                self.command(line),
                env=self.variables | {"ASSAY_LISTEN": "127.0.0.1:0"},
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            ) as server,
        ):
            try:
                url = next(
                    (said.split()[-1] for said in server.stdout if "is serving" in said), None
                )
                log.seek(0)
                assert url, log.read()[-6000:]
                yield url
            finally:
                server.send_signal(signal.SIGTERM)
        assert server.returncode == 0


def check_installation(host, prefix):
    host.run(f"{USER} mkdir -p /tmp/home")
    program, examples = f"{USER} {prefix}/bin/assay", f"{prefix}/libexec/assay/examples"
    scores = host.run(f"{program} eval {examples} --language python --model demo/strong --json")
    assert re.search(r'"passed": ?[1-9]', scores), scores
    assert "RUNNER_UNAVAILABLE" not in scores
    with host.serving(f"exec {program} serve") as url:
        token = host.run(f"{program} token create smoke --role member")
        run(sys.executable, ROOT / "deploy/smoke", url, env={"ASSAY_TOKEN": token})
        peeking = {"language": "bash", "code": f"cat {examples}/*/challenge.yaml"}
        reply = requests.post(f"{url}/sandboxfusion/run_code", json=peeking, auth=("", token))
        assert (reply.json()["status"], reply.json()["run_result"]["stdout"]) == ("Failed", "")


def test_the_manual_and_the_completions_have_every_command_and_flag():
    commands = re.findall(r"^  (\w+) ", assay("--help").stdout, re.M)
    page = assay("manual", "man").stdout.replace("\\-", "-")
    completions = {shell: assay("manual", shell).stdout for shell in ("bash", "zsh", "fish")}

    def offered(*words):
        asking = f"COMP_WORDS=(assay {shlex.join(words)}) COMP_CWORD={len(words)}; _assay"
        return run("bash", "-c", completions["bash"] + asking + '; echo "${COMPREPLY[@]}"').split()

    assert offered("ru") == ["runner"]
    for command in commands:
        flags = re.findall(r"^  (?:-\w, )?--([\w-]+)", assay(command, "--help").stdout, re.M)
        assert sorted(offered(command, "--")) == sorted(f"--{flag}" for flag in flags)
        assert f".SS assay {command}" in page
        for flag in set(flags) - {"help"}:
            assert f"--{flag}\\fR" in page
            assert f"'*--{flag}" in completions["zsh"]
            assert f"from {command}' -l {flag} " in completions["fish"]


def test_the_smoke_script_fails_where_nothing_can_be_graded(serve):
    server = serve("--python", "/nowhere/python")
    finished = subprocess.run(
        [sys.executable, ROOT / "deploy/smoke", server.url],
        env=environment({"ASSAY_TOKEN": server.token("member")}),
        capture_output=True,
        text=True,
    )
    assert finished.returncode == 1
    assert re.search("FAILED +grades in a sandbox.*Python is unavailable", finished.stdout)


@needs_root
@pytest.mark.slow
def test_an_installation_needs_no_checkout():
    with tempfile.TemporaryDirectory(prefix="installed-", dir="/var/tmp") as folder:
        prefix = Path(folder, "prefix")
        os.chmod(folder, 0o755)
        run("install", "-d", "-m", "1777", f"{folder}/tmp")
        run(ROOT / "scripts/install", "--built", prefix)
        gone = [(ASSAY.parent / "libraries").resolve(), ROOT]
        hiding = "; ".join(f"mount -t tmpfs none {shlex.quote(str(path))}" for path in gone)
        check_installation(Host(f"{hiding}; mount --bind {folder}/tmp /tmp"), prefix)
        unit = (prefix / "lib/systemd/system/assay.service").read_text()
        assert f"ExecStart={prefix}/bin/assay serve" in unit


@pytest.fixture
def debian():
    """A copy of the bare root."""
    if "TEST_DEBIAN_ROOT" not in os.environ:
        pytest.skip("TEST_DEBIAN_ROOT does not name a folder for a bare Debian 12")
    bare = Path(os.environ["TEST_DEBIAN_ROOT"])
    if not (bare / "etc/debian_version").exists():
        run("debootstrap", "--variant=minbase", "bookworm", bare)
    with tempfile.TemporaryDirectory(prefix="debian-", dir=bare.parent) as folder:
        root = Path(folder, "root")
        run("cp", "-a", bare, root)
        for name in ("/etc/hosts", "/etc/resolv.conf"):
            shutil.copyfile(name, f"{root}{name}")
        if os.path.isdir(AUTHORITIES):
            shutil.copytree(AUTHORITIES, f"{root}{AUTHORITIES}")
        yield root


def clone_into(root):
    run("git", "clone", f"file://{ROOT}", root / "srv/assay")
    return Host.within(root)


@needs_root
def test_the_debian_package(debian):
    shutil.copy(run(ROOT / "scripts/package", "--built"), debian / "assay.deb")
    host = Host.within(debian)
    host.run("apt-get update -qq && apt-get install -qq --no-install-recommends /assay.deb")
    check_installation(host, "/usr")
    assert host.run("stat -c '%G %a' /etc/assay/settings") == "assay 640"
    host.run("apt-get purge -qq assay && test ! -e /usr/libexec/assay")


@pytest.mark.skipif("TEST_SYSTEMD" not in os.environ, reason="TEST_SYSTEMD is not set")
def test_the_units_get_the_best_sandbox_under_systemd(tmp_path):
    shutil.copy(run(ROOT / "scripts/package", "--built"), tmp_path / "assay.deb")
    shutil.copy(ROOT / "tests/vm/packaged", tmp_path / "guest")
    console = run(ROOT / "tests/vm/boot", tmp_path, errors="replace", timeout=1800)
    seen = [
        (result["verdict"], result["isolation"], result["accounting"])
        for reply in re.findall("GRADED (.*)", console)
        for result in json.loads(reply)["results"]
    ]
    verdicts = ["ACCEPTED", "MEMORY_LIMIT_EXCEEDED"] * 2
    assert seen == [(verdict, "namespaces", "cgroup2") for verdict in verdicts], console
    assert console.count("Result=success") == console.count("ExecMainStatus=0") == 2, console


@needs_root
def test_a_clone_runs_and_installs_on_a_bare_debian(debian):
    host = clone_into(debian)
    with host.serving("cd /srv/assay && exec scripts/run") as url:
        assert "<script" in requests.get(url).text
    host.run("/srv/assay/scripts/install /usr/local && rm -r /srv/assay")
    check_installation(host, "/usr/local")
    host.run(f"{USER} assay doctor")


@needs_root
def test_a_clone_passes_its_tests_on_a_bare_debian(debian):
    clone_into(debian).run("cd /srv/assay && scripts/test")


@needs_root
def test_the_image_builds_and_grades(debian):
    def buildah(*arguments):
        store = ("--root", debian.parent / "images", "--runroot", debian.parent / "run")
        return run("buildah", *store, *arguments)

    base = buildah("from", "scratch")
    buildah("add", base, debian, "/")
    buildah(
        "config", *(f"--env={name}={path}" for name, path in (TRUST | {"PATH": PATH}).items()), base
    )
    buildah("commit", "--rm", base, "localhost/bare")
    flags = ("--isolation", "chroot", "--build-arg", "BASE=localhost/bare", "--tag", "assay")
    buildah("build", *flags, "--file", ROOT / "deploy/Dockerfile", ROOT)
    container = buildah("from", "localhost/assay")
    settings = buildah("inspect", "--format", "{{range .OCIv1.Config.Env}}{{.}} {{end}}", container)
    user, group = buildah("inspect", "--format", "{{.OCIv1.Config.User}}", container).split(":")
    # A copy, so that no mount outlives the test.
    run("cp", "-a", buildah("mount", container), debian.parent / "image")
    buildah("rm", container)
    host = Host.within(debian.parent / "image", dict(pair.split("=") for pair in settings.split()))
    confined = f"--reuid={user} --regid={group} --clear-groups --bounding-set=-all --no-new-privs"
    program, example = f"setpriv {confined} assay", "/usr/libexec/assay/examples/split-bill"
    assert "ACCEPTED" in host.run(f"{program} grade {example} {example}/go/reference --json")
    host.run(f"{program} doctor")
    with host.serving(f"exec {program} serve") as url:
        token = host.run(f"{program} token create smoke --role member")
        run(sys.executable, ROOT / "deploy/smoke", url, env={"ASSAY_TOKEN": token})
