"""A real server, and clients that check each reply against its OpenAPI document."""

import functools
import itertools
import json
import re
import signal
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path

import jsonschema
import requests
from support import ASSAY, assay, environment

ROLES = ["member", "candidate", "employer", "admin"]
PASSWORD = "correct horse battery"
numbers = itertools.count()


@functools.cache
def document():
    finished = assay("openapi")
    assert finished.returncode == 0, finished.stderr
    return json.loads(finished.stdout)


def operations():
    return [
        (method.upper(), path, operation)
        for path, item in document()["paths"].items()
        for method, operation in item.items()
        if method != "parameters"
    ]


@functools.cache
def patterns():
    paths = sorted(document()["paths"])
    return [(re.compile(re.sub(r"\{\w+\}", "[^/]+", path) + "/?"), path) for path in paths]


def closed(node):
    """Schemas that refuse a field which they do not describe, so that none goes undocumented."""
    if isinstance(node, list):
        return [closed(item) for item in node]
    if not isinstance(node, dict):
        return node
    if "allOf" in node:
        parts = [closed(resolve(part)) for part in node["allOf"]]
        return {
            "type": "object",
            "properties": {k: v for part in parts for k, v in part.get("properties", {}).items()},
            "required": sorted({name for part in parts for name in part.get("required", [])}),
            "additionalProperties": False,
        }
    copy = {key: closed(value) for key, value in node.items()}
    return (
        {"additionalProperties": False, **copy} if "type" in copy and "properties" in copy else copy
    )


def resolve(node):
    while "$ref" in node:
        node = functools.reduce(dict.get, node["$ref"].split("/")[1:], document())
    return node


@functools.cache
def components():
    return closed(document()["components"])


@functools.cache
def validator(method, path, status, kind):
    responses = document()["paths"][path][method]["responses"]
    assert str(status) in responses or status >= 400, f"{method} {path} has no status {status}"
    content = resolve(responses.get(str(status)) or responses["default"]).get("content", {})
    assert kind in content, f"{method} {path} {status} is not {kind}"
    schema = closed(content[kind].get("schema", {}))
    return jsonschema.Draft202012Validator({**schema, "components": components()})


def check_reply(method, path, status, kind, value):
    method, path = method.lower(), path.split("?")[0]
    for pattern, template in patterns():
        if pattern.fullmatch(path) and method in document()["paths"][template]:
            return validator(method, template, status, kind).validate(value)


def is_json(reply):
    return re.search(r"[/+]json", reply.headers.get("Content-Type", "")) and reply.content


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.02)
    return value


class Client:
    """get, post, put, patch and delete return the JSON of a success, or of the status to `expect`."""

    def __init__(self, server, token=None):
        self.server, self.token = server, token
        self.session = requests.Session()
        self.session.trust_env = False
        if token:
            self.session.headers["Authorization"] = f"Bearer {token}"

    def request(self, method, path, body=None, **options):
        options.setdefault("timeout", 300)
        reply = self.session.request(method, self.server.url + path, json=body, **options)
        if is_json(reply):
            kind = reply.headers["Content-Type"].split(";")[0]
            check_reply(method, path, reply.status_code, kind, reply.json())
            if path.startswith("/api/auth/") and reply.json().get("csrf_token"):
                self.session.headers["X-CSRF-Token"] = reply.json()["csrf_token"]
        return reply

    def call(self, method, path, body=None, expect=None, **options):
        reply = self.request(method, path, body, **options)
        as_expected = reply.status_code == expect if expect else reply.status_code < 300
        assert as_expected, f"{method} {path}: {reply.status_code} {reply.text[:2000]}"
        return reply.json() if is_json(reply) else reply.content

    get = functools.partialmethod(call, "GET")
    post = functools.partialmethod(call, "POST")
    put = functools.partialmethod(call, "PUT")
    patch = functools.partialmethod(call, "PATCH")
    delete = functools.partialmethod(call, "DELETE")

    def items(self, path, **query):
        page = {"next_cursor": ""}
        while page["next_cursor"] is not None:
            page = self.get(path, params={"limit": 500, **query, "cursor": page["next_cursor"]})
            yield from page["items"]

    def events(self, path):
        with self.request("GET", path, stream=True) as reply:
            assert reply.status_code == 200, reply.text
            for line in reply.iter_lines(chunk_size=None):
                if line.startswith(b"data: "):
                    event = json.loads(line[6:])
                    check_reply("GET", path, 200, "text/event-stream", event)
                    yield event

    @functools.cached_property
    def user(self):
        return self.get("/api/auth/me")["user"]


class Server:
    def __init__(
        self, folder, *flags, env=None, database=None, postgres=None, prefix=(), host="127.0.0.1"
    ):
        self.folder = Path(folder)
        self.store = ["--database", database] if database else ["--data", self.folder / "data"]
        self.flags, self.env, self.prefix = flags, env, prefix
        self.database, self.postgres = database, postgres
        self.log_path = self.folder / "log"
        self.address = f"{host}:0"
        self.start()

    def start(self):
        """Also starts it again, at the same address."""
        self.folder.mkdir(parents=True, exist_ok=True)
        command = [*self.prefix, ASSAY, "serve", "--listen", self.address, *self.store, *self.flags]
        with self.log_path.open("a") as log:
            self.process = subprocess.Popen(
                list(map(str, command)),
                env=environment(self.env),
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
        self.greeting = ""
        with self.process.stdout as lines:
            while "assay is serving" not in self.greeting:
                line = lines.readline()
                assert line, self.log_path.read_text()
                self.greeting += line
        self.url = self.greeting.split()[-1]
        self.address = self.url.split("//")[1]

    def stop(self, number=signal.SIGTERM):
        self.process.send_signal(number)
        return self.process.wait(timeout=60)

    def token(self, role, name=None, organisation=None):
        joining = ["--organisation", organisation] if organisation else []
        name = name or f"{role} {next(numbers)}"
        finished = assay("token", "create", name, "--role", role, *joining, *self.store)
        assert finished.returncode == 0, finished.stderr
        return finished.stdout.strip()

    def client(self, role=None, name=None, organisation=None):
        """A new account, in a new organisation unless one is named. Without a role, nobody."""
        return Client(self, self.token(role, name, organisation) if role else None)

    def sign_in(self, email, password=PASSWORD):
        client = Client(self)
        client.post("/api/auth/login", {"email": email, "password": password})
        return client

    def accept(self, link, **fields):
        client = Client(self)
        client.post(
            "/api/auth/accept", {"token": link.split("#")[1], "password": PASSWORD, **fields}
        )
        return client

    def sql(self, statement):
        """Rows as text, for what no request can do, such as letting time pass."""
        if self.database:
            return [
                line.split("|") for line in self.postgres.sql(self.database, statement).splitlines()
            ]
        with (
            closing(sqlite3.connect(self.folder / "data/assay.sqlite", timeout=30)) as store,
            store,
        ):
            return [[str(value) for value in row] for row in store.execute(statement)]

    def log(self):
        return [
            json.loads(line)
            for line in self.log_path.read_text().splitlines()
            if line.startswith("{")
        ]
