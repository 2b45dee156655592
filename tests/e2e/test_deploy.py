"""The files of deploy/, read by the real programs that they are for.

TEST_DEPLOY_TOOLS names a folder with kube-apiserver, kubectl, etcd, docker-compose and promtool.
"""

import json
import os
import re
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest
from fleets import free_port
from processes import wait_until
from support import ROOT, assay

DEPLOY = ROOT / "deploy"
ALERTS = DEPLOY / "prometheus/alerts.yaml"
SECRETS = {"ASSAY_DOMAIN": "localhost", "POSTGRES_PASSWORD": "first", "REDIS_PASSWORD": "second"}


@pytest.fixture(scope="module")
def tools():
    if "TEST_DEPLOY_TOOLS" not in os.environ:
        pytest.skip("TEST_DEPLOY_TOOLS does not name the folder of Kubernetes' and other programs")
    return Path(os.environ["TEST_DEPLOY_TOOLS"])


def run(*command, **variables):
    return subprocess.run(list(map(str, command)), env=variables, capture_output=True, text=True)


def test_every_setting_that_the_files_name_exists():
    text = "".join(path.read_text() for path in DEPLOY.rglob("*") if path.is_file())
    named = {name.lower().replace("_", "-") for name in re.findall(r"ASSAY_([A-Z0-9_]+)", text)}
    named |= set(re.findall(r"^# ([a-z-]+) = ", text, re.M))
    known = set(re.findall(r"--([\w-]+)", assay("serve", "--help").stdout))
    of_compose_and_smoke = {"domain", "bind", "runner-memory", "token"}
    assert named - known == of_compose_and_smoke


@pytest.mark.parametrize(
    ("files", "variables"),
    [
        (["compose.yaml"], SECRETS),
        (["compose.yaml", "judge0.yaml"], SECRETS | {"JUDGE0_BASE_URL": "https://example.test"}),
    ],
)
def test_compose_validates_and_fails_without_any_required_setting(tools, files, variables):
    flags = [f"--file={DEPLOY / 'compose' / name}" for name in files]
    command = [tools / "docker-compose", "--env-file=/dev/null", *flags, "config", "--format=json"]
    valid = run(*command, **variables)
    assert valid.returncode == 0, valid.stderr
    services = json.loads(valid.stdout)["services"]
    assert [name for name, service in services.items() if "ports" in service] == ["proxy"]
    assert list(services["runner"]["environment"]) == ["ASSAY_REDIS"]
    for missing in variables:
        refused = run(*command, **{**variables, missing: ""})
        assert (refused.returncode > 0, missing in refused.stderr) == (True, True)


def test_the_alerts_parse(tools):
    checked = run(tools / "promtool", "check", "rules", ALERTS)
    assert checked.returncode == 0, checked.stderr


def test_the_alerts_name_real_metrics():
    code = "".join(path.read_text() for path in (ROOT / "src").rglob("*.c"))
    defined = set(re.findall(r'"(\w+)",\s*METRIC_', code))
    assert set() < set(re.findall(r"assay_(\w+)", ALERTS.read_text())) <= defined


@pytest.fixture(scope="module")
def kubectl(tools, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    client, peer, port = (f"127.0.0.1:{free_port()}" for _ in range(3))
    (folder / "tokens").write_text("only-for-this-test,admin,1,system:masters\n")
    subprocess.run(["openssl", "genrsa", "-out", folder / "key", "2048"], check=True)
    etcd = [
        tools / "etcd",
        f"--data-dir={folder}/etcd",
        f"--listen-client-urls=http://{client}",
        f"--advertise-client-urls=http://{client}",
        f"--listen-peer-urls=http://{peer}",
    ]
    api_server = [
        tools / "kube-apiserver",
        f"--etcd-servers=http://{client}",
        "--bind-address=127.0.0.1",
        "--advertise-address=127.0.0.1",
        "--endpoint-reconciler-type=none",
        f"--secure-port={port.split(':')[1]}",
        f"--cert-dir={folder}",
        f"--token-auth-file={folder}/tokens",
        f"--service-account-key-file={folder}/key",
        f"--service-account-signing-key-file={folder}/key",
        "--service-account-issuer=https://example.test",
        "--service-cluster-ip-range=10.96.0.0/24",
    ]
    access = [f"--server=https://{port}", f"--certificate-authority={folder}/apiserver.crt"]

    def ask(*arguments):
        return run(
            tools / "kubectl", *access, "--token=only-for-this-test", *arguments, HOME=str(folder)
        )

    with ExitStack() as stack, (folder / "log").open("w") as log:
        for command in (etcd, api_server):
            process = stack.enter_context(subprocess.Popen(command, stdout=log, stderr=log))
            stack.callback(process.kill)
        wait_until(lambda: ask("get", "--raw=/readyz").returncode == 0)
        yield ask


@pytest.mark.parametrize(
    "overlay", [".", "overlays/kind", "overlays/production", "overlays/judge0"]
)
def test_a_real_api_server_accepts_the_manifests(kubectl, overlay):
    applied = kubectl("apply", "--validate=strict", "--kustomize", DEPLOY / "k8s" / overlay)
    assert applied.returncode == 0, applied.stderr
    listed = kubectl("get", "--output=json", "--kustomize", DEPLOY / "k8s" / overlay)
    stored = {
        (each["kind"], each["metadata"]["name"]): each
        for each in json.loads(listed.stdout)["items"]
    }
    runner = stored.get(("Deployment", "runner"))
    assert (runner is None) == overlay.endswith("judge0")
    # Nothing but the runner's container falls short of the "restricted" standard.
    assert set(re.findall(r'container "(\w+)"', applied.stderr)) <= {"runner"}
    assert "pod must not" not in applied.stderr
    if runner:
        pod = runner["spec"]["template"]["spec"]
        assert (pod["hostUsers"], pod["containers"][0]["securityContext"]["procMount"]) == (
            False,
            "Unmasked",
        )
        assert "POSTGRES" not in json.dumps(pod)
