"""The Judge0 API: through its official SDK, and on the wire."""

import base64
import io
import json
import queue
import random
import signal
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import judge0
import pytest
from serving import wait_for
from support import EXAMPLES, assay, json_lines

BASH, C, CPP, GO, JAVA, JAVASCRIPT, PYTHON, TYPESCRIPT, MULTI_FILE = (
    46,
    50,
    54,
    60,
    62,
    63,
    71,
    74,
    89,
)
SUBMISSIONS = "/judge0/submissions"


def encoded(data):
    return base64.b64encode(data).decode()


def zipped(files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as members:
        for name, content in files.items():
            members.writestr(name, content)
    return encoded(archive.getvalue())


@pytest.fixture(scope="module")
def member(server):
    return server.client("member")


@pytest.fixture
def run(member):
    def run_and_wait(source, language=PYTHON, expect=201, **more):
        body = {"source_code": source, "language_id": language, **more}
        return member.post(f"{SUBMISSIONS}?wait=true&fields=*", body, expect=expect)

    return run_and_wait


def finished(client, token, query=""):
    def poll():
        submission = client.get(f"{SUBMISSIONS}/{token}?{query}")
        return submission if submission["status"]["id"] > 2 else None

    return wait_for(poll)


def test_the_official_sdk(server, member):
    client = judge0.Client(f"{server.url}/judge0", {"X-Auth-Token": member.token})
    python = {"language": judge0.PYTHON}
    single = judge0.run(client=client, source_code="print('héllo')", **python)
    assert (single.status, single.stdout) == (judge0.Status.ACCEPTED, "héllo\n")
    assert single.finished_at >= single.created_at

    many = [judge0.Submission(source_code=f"print({n})", **python) for n in range(25)]
    batch = judge0.run(client=client, submissions=many)
    assert [each.stdout for each in batch] == [f"{n}\n" for n in range(25)]

    cases = [("1", "2"), judge0.TestCase("2", "4"), {"input": "3", "expected_output": "7"}]
    doubling = "#include <iostream>\nint main() { int n; std::cin >> n; std::cout << 2 * n; }"
    tested = judge0.run(client=client, source_code=doubling, language=judge0.CPP, test_cases=cases)
    assert [each.status.value for each in tested] == [3, 3, 4]

    files = judge0.Filesystem(content=[judge0.File(name="data/word.txt", content="hello")])
    reading = "print(open('data/word.txt').read())"
    with_files = judge0.run(client=client, source_code=reading, additional_files=files, **python)
    assert with_files.stdout == "hello\n"
    assert len(client.get_statuses()) == 14
    assert client.get_language(C).source_file == "main.c"


@pytest.mark.parametrize(
    ("language", "source"),
    [
        (BASH, 'echo "$1" "$(cat word)"; echo err >&2'),
        (
            PYTHON,
            "import sys; print(sys.argv[1], open('word').read(), flush=True); print('err', file=sys.stderr)",
        ),
        (
            JAVASCRIPT,
            "console.log(process.argv[2], require('fs').readFileSync('word', 'utf8')); console.error('err')",
        ),
        (
            TYPESCRIPT,
            "import fs from 'fs'; const w: string = fs.readFileSync('word', 'utf8'); console.log(process.argv[2], w); console.error('err')",
        ),
        (
            C,
            '#include <stdio.h>\nint main(int n, char **a) { char w[9]; fscanf(fopen("word", "r"), "%s", w); dprintf(1, "%s %s\\n", a[1], w); dprintf(2, "err\\n"); }',
        ),
        (
            GO,
            'package main\nimport ("fmt"; "os")\nfunc main() { w, _ := os.ReadFile("word"); fmt.Println(os.Args[1], string(w)); fmt.Fprintln(os.Stderr, "err") }',
        ),
        (
            JAVA,
            'import java.nio.file.*;\npublic class Main { public static void main(String[] a) throws Exception { System.out.println(a[0] + " " + Files.readString(Path.of("word"))); System.out.flush(); System.err.println("err"); } }',
        ),
    ],
    ids=lambda value: value if isinstance(value, int) else "",
)
def test_each_language_has_arguments_files_and_a_redirected_stderr(run, language, source):
    inputs = {"command_line_arguments": "'a $b' c", "additional_files": zipped({"word": "here"})}
    result = run(source, language, redirect_stderr_to_stdout=True, **inputs)
    assert (result["stdout"], result["stderr"]) == ("a b here\nerr\n", None), result
    assert (result["status"]["description"], len(result)) == ("Accepted", 35)


def test_statuses(run):
    def ending(source, language=PYTHON, **more):
        result = run(source, language, **more)
        return result["status_id"], result["exit_code"], result["exit_signal"], result["message"]

    for name, status in {"SEGV": 7, "FPE": 9, "ABRT": 10, "TERM": 12}.items():
        number = getattr(signal, f"SIG{name}").value
        assert ending(f"kill -{name} $$", BASH) == (
            status,
            0,
            number,
            f"Caught fatal signal {number}",
        )
    assert ending("exit(3)") == (11, 3, None, "Exited with error status 3")
    assert ending("def (")[:2] == (11, 1)
    assert ending("x = b'x' * (200 << 20)")[:3] == (11, 137, None)
    assert ending("while True: pass", cpu_time_limit=0.1) == (5, 0, None, "Time limit exceeded")
    assert ending("sleep 60", BASH, wall_time_limit=1)[3] == "Time limit exceeded (wall clock)"
    assert ending("print('x' * 5000)", max_file_size=4)[0] == 8
    assert ending("printf %5000s >file", BASH, max_file_size=4)[0] == 8
    assert ending("printf %3000s | tee a >b", BASH, max_file_size=4)[0] == 3
    assert (
        ending("for n in {1..9}; do sleep 1 & done; wait", BASH, max_processes_and_or_threads=3)[0]
        == 12
    )
    deep = "int main(void) { volatile char room[4 << 20]; for (int i = sizeof room; i--;) room[i] = 0; }"
    assert [ending(deep, C, stack_limit=kb)[0] for kb in (1024, 8192)] == [7, 3]
    broken = run("int main() { nonsense }", C)
    assert (broken["status_id"], broken["time"], broken["exit_code"]) == (6, None, None)
    assert "nonsense" in broken["compile_output"]


def test_output_is_compared_by_judge0s_rule(run):
    def trimmed(text):
        space = "\0\t\n\v\f\r "
        return "\n".join(line.rstrip(space) for line in text.split("\n")).rstrip(space)

    chance = random.Random(1)
    seen = set()
    for _ in range(80):
        printed, expected = (
            "".join(chance.choices("aa \n\n\r\0", k=chance.randrange(5))) for _ in "12"
        )
        status = run("cat", BASH, stdin=printed, expected_output=expected)["status_id"]
        assert status == (3 if trimmed(printed) == trimmed(expected) else 4), (printed, expected)
        seen.add(status)
    assert seen == {3, 4}


def test_programs_of_several_files(run):
    files = {
        "compile": "mkdir out && gcc src/main.c -o out/main && echo built",
        "run": "./out/main; python3 -c 'print(2)'; node -p 3",
        "src/main.c": '#include <stdio.h>\nint main(void) { puts("1"); }',
    }
    result = run(None, MULTI_FILE, additional_files=zipped(files))
    assert (result["stdout"], result["compile_output"]) == ("1\n2\n3\n", "built\n"), result
    assert (
        run("", MULTI_FILE, additional_files=zipped({"run.sh": "cat"}), stdin="x")["stdout"] == "x"
    )
    assert (
        run("", MULTI_FILE, additional_files=zipped(files | {"compile": "false"}))["status_id"] == 6
    )
    helper = zipped({"one.c": "int one(void) { return 1; }", "main.c": "not the source"})
    main = "int main(void) { return one() + TWO; }"
    named = run(
        f"int one(void);\n{main}", C, additional_files=helper, compiler_options="-DTWO=2 one.c"
    )
    included = run(
        f'#include "one.c"\n{main}', C, additional_files=helper, compiler_options="-DTWO=2"
    )
    assert named["exit_code"] == included["exit_code"] == 3


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"source_code": " \n"}, "can't be blank"),
        ({"language_id": None}, "can't be blank"),
        ({"language_id": 73}, "language with id 73 doesn't exist"),
        ({"cpu_time_limit": "16"}, "must be less than or equal to 15"),
        ({"memory_limit": 1}, "must be greater than or equal to 2048"),
        ({"number_of_runs": "many"}, "is not a number"),
        ({"stdin": []}, "is not a string"),
        ({"enable_network": "true"}, "enabling network is not allowed"),
        (
            {"compiler_options": "-O2"},
            "setting compiler options is only allowed for compiled languages",
        ),
        ({"command_line_arguments": "x" * 513}, "is too long (maximum is 512 characters)"),
        ({"command_line_arguments": "'x"}, "has a quotation that is not closed"),
        ({"callback_url": "mailto:a@example.test"}, "is not an http or https URL"),
        ({"additional_files": "bm8gemlw"}, "is not a zip archive"),
        (
            {"additional_files": zipped({"../x": ""})},
            "may hold only plain files that stay in their folder",
        ),
        ({"additional_files": zipped({"x": bytes(11 << 20)})}, "unpacks to too much"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_complaints(member, change, complaint):
    body = {"source_code": "1", "language_id": PYTHON} | change
    assert member.post(SUBMISSIONS, body, expect=422) == {next(iter(change)): [complaint]}


def test_what_clients_send_and_expect(member, run):
    form = {
        "source_code": "print('a&b')",
        "language_id": "71",
        "cpu_time_limit": "1.50",
        "stdin": "",
    }
    token = member.post(f"{SUBMISSIONS}/?wait=True", data=form, expect=201)["token"]
    result = finished(member, token + "/")
    assert set(result) == {
        "stdout",
        "time",
        "memory",
        "stderr",
        "token",
        "compile_output",
        "message",
        "status",
    }
    assert (result["stdout"], result["stderr"], type(result["time"])) == ("a&b\n", None, str)
    limits = member.get(f"{SUBMISSIONS}/{token}?fields=cpu_time_limit,wall_time_limit,memory_limit")
    assert limits == {"cpu_time_limit": "1.5", "wall_time_limit": "10.0", "memory_limit": 128000}
    assert member.get(f"{SUBMISSIONS}/{token}?fields=a,time,b", expect=400) == {
        "error": "invalid fields: [a, b]"
    }
    assert run("print(1)", memory_limit=64000.0, number_of_runs=3, unknown=1)["stdout"] == "1\n"
    member.post(SUBMISSIONS, data="{", headers={"Content-Type": "application/json"}, expect=400)

    wrapped = "Y2\nF0"
    body = {"source_code": wrapped, "language_id": BASH, "stdin": "/wA"}
    binary = member.post(f"{SUBMISSIONS}?wait=true&base64_encoded=true", body)
    assert binary["stdout"] == encoded(b"\xff\0")
    assert (
        "base64_encoded=true" in member.get(f"{SUBMISSIONS}/{binary['token']}", expect=400)["error"]
    )
    assert set(run(r"printf '\xff'", BASH)) == {"token", "error"}


def test_batches_lists_deletion_and_ownership(server):
    owner, other = server.client("member"), server.client("admin")
    good = {"source_code": "print(1)", "language_id": PYTHON}
    first, refused, second = owner.post(f"{SUBMISSIONS}/batch", {"submissions": [good, {}, good]})
    assert set(refused) == {"source_code", "language_id"}
    owner.post(f"{SUBMISSIONS}/batch", {"submissions": [{}]}, expect=422)
    for count in (0, 21):
        owner.post(f"{SUBMISSIONS}/batch", {"submissions": [good] * count}, expect=400)
    tokens = [second["token"], "unknown", first["token"]]
    for token in tokens[::2]:
        finished(owner, token)
    read = owner.get(f"{SUBMISSIONS}/batch?fields=token", headers={"tokens": ",".join(tokens)})
    assert read == {"submissions": [second, None, first]}
    assert owner.get(f"{SUBMISSIONS}?per_page=1&page=2&fields=token") == {
        "submissions": [first],
        "meta": {
            "current_page": 2,
            "next_page": None,
            "prev_page": 1,
            "total_pages": 2,
            "total_count": 2,
        },
    }
    assert owner.get(f"{SUBMISSIONS}?page=x", expect=400) == {"error": "invalid page: x"}
    statistics = owner.get("/judge0/statistics")
    assert statistics["submissions"]["total"] == statistics["statuses"][0]["count"] == 2

    server.sql(
        f"UPDATE judge0_submissions SET size = {200 << 20} WHERE token = '{second['token']}'"
    )
    for path in (SUBMISSIONS, f"{SUBMISSIONS}/batch?tokens={','.join(tokens)}"):
        assert "128 MiB" in owner.get(path, expect=413)["error"]

    assert other.get(f"{SUBMISSIONS}/batch?tokens={first['token']}") == {"submissions": [None]}
    assert other.get(SUBMISSIONS)["submissions"] == []
    assert other.get("/judge0/statistics")["submissions"]["total"] == 0
    for method in (other.get, other.delete):
        assert method(f"{SUBMISSIONS}/{first['token']}", expect=404)["error"] == "Not Found"
    assert owner.delete(f"{SUBMISSIONS}/{first['token']}")["stdout"] == encoded(b"1\n")
    owner.get(f"{SUBMISSIONS}/{first['token']}", expect=404)
    busy = owner.post(SUBMISSIONS, {"source_code": "sleep 3", "language_id": BASH})["token"]
    wait_for(lambda: owner.get(f"{SUBMISSIONS}/{busy}")["status"]["id"] == 2)
    assert "status is 2 (Processing)" in owner.delete(f"{SUBMISSIONS}/{busy}", expect=400)["error"]


def test_what_the_server_says_of_itself(server, member):
    assert len(member.get("/judge0/config_info")) == 39
    assert member.get("/judge0/version") == b"1.13.1"
    assert member.get("/judge0/workers")[0]["available"] > 0
    for path in ("languages/all", "system_info", "isolate", "license"):
        assert member.get(f"/judge0/{path}")
    wait_for(lambda: member.get("/judge0/languages/71")["name"].startswith("Python (3."))
    member.get("/judge0/languages/1", expect=404)
    nobody = server.client()
    assert nobody.get("/judge0/") == b""
    assert nobody.post("/judge0/authenticate", expect=401) == b""
    nobody.post("/judge0/authorize", params={"X-Auth-Token": member.token}, expect=200)


@pytest.fixture
def listener():
    """Takes callbacks on loopback, hanging up on the first."""

    class Handler(BaseHTTPRequestHandler):
        def do_PUT(self):
            self.server.calls.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            if self.server.has_hung_up:
                self.send_error(500)
            self.server.has_hung_up = True

    with HTTPServer(("127.0.0.1", 0), Handler) as listening:
        listening.calls, listening.has_hung_up = queue.Queue(), False
        threading.Thread(target=listening.serve_forever, args=[0.02], daemon=True).start()
        yield listening
        listening.shutdown()


def test_callbacks_to_internal_addresses_are_refused(server, run, listener):
    port = listener.server_port
    for host in ("127.0.0.1", "[::ffff:127.0.0.1]"):
        refusal = run("1", callback_url=f"http://{host}:{port}/", expect=422)
        assert refusal == {"callback_url": ["callbacks to internal addresses are not allowed"]}
    disguises = ("localhost", "2130706433", "0x7f.1")
    for host in disguises:
        run("1", callback_url=f"http://{host}:{port}/")
    wait_for(lambda: server.log_path.read_text().count("internal addresses") == len(disguises))
    assert listener.calls.empty()


def test_queued_work_and_its_callback_survive_a_kill(serve, listener):
    server = serve("--callback-networks", "127.0.0.1", "--queue-size", 2)
    member = server.client("member")
    url = f"http://127.0.0.1:{listener.server_port}/done"
    body = {"source_code": "sleep 1; echo late", "language_id": BASH, "callback_url": url}
    token = member.post(SUBMISSIONS, body)["token"]
    server.stop(signal.SIGKILL)
    server.start()
    for _ in ("hung up on", "answered"):
        call = listener.calls.get(timeout=120)
        assert (call["token"], call["stdout"]) == (token, encoded(b"late\n"))
    wait_for(lambda: server.sql("SELECT COUNT(*) FROM tasks") == [["0"]])
    assert listener.calls.empty()
    member.post(SUBMISSIONS, {"source_code": "sleep 2", "language_id": BASH})
    full = member.request("POST", SUBMISSIONS, body)
    assert (full.status_code, full.json()) == (503, {"error": "queue is full"})
    assert "Retry-After" in full.headers


@pytest.mark.slow
def test_one_assay_is_the_judge0_of_another(server, member, serve):
    variables = {
        "ASSAY_RUNNER_MODE": "judge0",
        "JUDGE0_BASE_URL": f"{server.url}/judge0",
        "JUDGE0_AUTH_TOKEN": member.token,
    }
    names = ("build-order", "common-words", "field-centre", "practice-sum")
    checked = assay("check", *(EXAMPLES / name for name in names), "--json", env=variables)
    assert [line["ok"] for line in json_lines(checked.stdout)] == [True] * 4, checked.stdout
    front = serve(env=variables).client("member")
    script = {"kind": "script", "languages": {"python": {"tests": "assert True"}}}
    refusal = front.post(
        "/api/grade", {"challenge": script, "samples": [{"solution": "1"}]}, expect=400
    )
    assert "stdin cases only, not script tests" in refusal["detail"]
    refusal = front.post("/api/challenges", {"definition": {"title": "No", **script}}, expect=400)
    assert "not script tests" in refusal["detail"]
