"""Requests made up from the OpenAPI document: none may end in a fault of the server's."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow
# Who tries which paths. A role that may not call a route would never get past its first check.
PATHS = {
    "admin": "^/(?!api/(employer|candidate)/)",
    "employer": "^/api/employer/",
    "candidate": "^/api/candidate/",
}


def test_no_request_ends_in_a_server_error(serve, tmp_path):
    server = serve(
        "--demo",
        "--quiet",
        "--work-rate",
        "1000000",
        "--login-rate",
        "1000000",
        "--drain-seconds",
        "0",
    )
    for role, paths in PATHS.items():
        options = {
            "--header": f"X-Auth-Token: {server.token(role, f'{role}@example.test')}",
            "--include-path-regex": paths,
            "--exclude-path-regex": "/events$",
            "--checks": "not_a_server_error",
            "--phases": "fuzzing",
            "--max-examples": os.environ.get("TEST_API_EXAMPLES", "3"),
            "--seed": "10",
            "--generation-database": "none",
            "--suppress-health-check": "all",
            "--request-timeout": "120",
        }
        command = [
            Path(sys.executable).with_name("schemathesis"),
            "run",
            f"{server.url}/openapi.json",
        ]
        command += [word for option in options.items() for word in option]
        finished = subprocess.run(
            command,
            cwd=tmp_path,
            capture_output=True,
            text=True,
            env=os.environ | {"no_proxy": "*"},
        )
        print(finished.stdout[-500:])
        assert finished.returncode == 0, finished.stdout[-8000:]
    assert [line for line in server.log() if line["level"] == "error"] == []
