"""A local server with the quirks of Judge0 CE 1.13.1. It runs the tests' own programs with stock
commands and no sandbox."""

import base64
import io
import json
import re
import subprocess
import tempfile
import threading
import uuid
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

LANGUAGES = {
    50: ("C (GCC 9.2.0)", "main.c", "gcc main.c %s", "./a.out"),
    60: ("Go (1.13.5)", "main.go", "go build -o main %s main.go", "./main"),
    62: ("Java (OpenJDK 13.0.1)", "Main.java", "javac %s Main.java", "java Main"),
    63: ("JavaScript (Node.js 12.14.0)", "script.js", None, "node script.js"),
    70: ("Python (2.7.17)", "script.py", None, "false"),
    71: ("Python (3.8.1)", "script.py", None, "python3 script.py"),
}
MAXIMA = {
    "cpu_time_limit": 15,
    "wall_time_limit": 20,
    "memory_limit": 512000,
    "stack_limit": 128000,
    "max_processes_and_or_threads": 120,
    "max_file_size": 4096,
}


def wrapped(data):
    text = base64.b64encode(data).decode()
    return "".join(line + "\n" for line in re.findall(".{1,60}", text)) or None


def shell(command, folder, given=b"", seconds=200):
    return subprocess.run(
        ["bash", "-c", f"timeout {seconds} {command}; exit $?"],
        cwd=folder,
        input=given,
        capture_output=True,
    )


def execute(submission):
    def decoded(key):
        return base64.b64decode(submission.get(key) or "", validate=True)

    def pasted(key):
        return re.sub("[$&;<>|`]", "", submission.get(key) or "")

    _, source_file, compiler, command = LANGUAGES[submission["language_id"]]
    with tempfile.TemporaryDirectory() as folder:
        if submission.get("additional_files"):
            zipfile.ZipFile(io.BytesIO(decoded("additional_files"))).extractall(folder)
        (Path(folder) / source_file).write_bytes(decoded("source_code"))
        built = shell(compiler % pasted("compiler_options"), folder) if compiler else None
        if built and built.returncode:
            return {"status": {"id": 6}, "compile_output": wrapped(built.stdout + built.stderr)}
        line = f"{command} {pasted('command_line_arguments')}"
        ran = shell(line, folder, decoded("stdin"), submission["wall_time_limit"])
    if ran.returncode == 124:
        late = wrapped(b"Time limit exceeded (wall clock)")
        return {"status": {"id": 5}, "message": late, "exit_code": 0, "time": "0.01"}
    return {
        "status": {"id": 11 if ran.returncode else 3},
        "stdout": wrapped(ran.stdout),
        "stderr": wrapped(ran.stderr),
        "exit_code": ran.returncode,
        "exit_signal": None,
        "time": "0.012",
        "wall_time": "0.02",
        "memory": 3000,
    }


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def reply(self, status, body=None):
        data = b"" if body is None else json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def answer(self):
        url = urlsplit(self.path)
        query = {name: values[0] for name, values in parse_qs(url.query).items()}
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.headers.get("X-Auth-Token") != self.server.token:
            return self.reply(401)
        if not url.path.startswith("/submissions"):
            return self.reply(*self.server.describe(url.path))
        if self.server.refusals:
            return self.reply(*self.server.refusals.pop(0))
        assert query["base64_encoded"] == "true"
        batch = url.path == "/submissions/batch"
        if self.command == "POST":
            assert self.headers["Content-Type"] == "application/json"
            return self.reply(*self.server.create(json.loads(body), batch))
        if batch:
            found = [self.server.poll(token) for token in query["tokens"].split(",")]
            return self.reply(200, {"submissions": found})
        return self.reply(200, self.server.poll(url.path.split("/")[-1]))

    do_GET = do_POST = answer


class MockJudge0(ThreadingHTTPServer):
    token = "only-for-this-test"

    def __init__(self, port=0):
        super().__init__(("127.0.0.1", port), Handler)
        self.config = {f"max_{name}": most for name, most in MAXIMA.items()} | {
            "enable_batched_submissions": True,
            "max_submission_batch_size": 3,
        }
        self.received, self.refusals, self.states, self.execute = [], [], {}, execute
        self.variables = {
            "ASSAY_RUNNER_MODE": "judge0",
            "JUDGE0_BASE_URL": f"http://127.0.0.1:{self.server_port}/",
            "JUDGE0_AUTH_TOKEN": self.token,
        }

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def describe(self, path):
        listed = [{"id": number, "name": row[0]} for number, row in LANGUAGES.items()]
        known = {"/config_info": self.config, "/languages": listed}
        return (200, known[path]) if path in known else (404,)

    def create_one(self, submission):
        for name in MAXIMA:
            if submission.get(name, 0) > self.config[f"max_{name}"]:
                return {name: [f"must be less than or equal to {self.config[f'max_{name}']}"]}
        if not base64.b64decode(submission["source_code"]).strip():
            return {"source_code": ["can't be blank"]}
        token = str(uuid.uuid4())
        self.received.append(submission)
        self.states[token] = [{"status": {"id": 1}}, {"status": {"id": 2}}]
        threading.Thread(target=lambda: self.states[token].append(self.execute(submission))).start()
        return {"token": token}

    def create(self, body, batch):
        if batch and not self.config["enable_batched_submissions"]:
            return 400, {"error": "batched submissions are not allowed"}
        if batch and len(body["submissions"]) > self.config["max_submission_batch_size"]:
            return 400, {"error": "number of submissions in a batch should be less"}
        created = [self.create_one(each) for each in (body["submissions"] if batch else [body])]
        status = 201 if any("token" in each for each in created) else 422
        return status, created if batch else created[0]

    def poll(self, token):
        states = self.states[token]
        return states.pop(0) if len(states) > 1 else states[0]
