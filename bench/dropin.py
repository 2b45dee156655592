"""What HTTP costs on the routes that wait for their result."""

import http.client
import json
import re
import statistics
import time
from pathlib import Path

import services
from services import Server
from timing import BUILD, heading, milliseconds, row, run, spread, write_tree

SECONDS = 10
RUNS = 100
PAUSE = 0.02
PROGRAM = "print(2 * int(input()))  # "
# Every program is distinct, and a reply counts only with the right output.
WRK_SCRIPT = """
wrk.method, count, wrong = "POST", 0, 0
function request()
  count = count + 1
  return wrk.format(nil, nil, nil, '{"language": "python", "stdin": "21", "code": "%s' .. count .. '"}')
end
function response(status, _, body)
  if status ~= 200 or not body:find('"stdout":"42', 1, true) then wrong = wrong + 1 end
end
function setup(thread) worker = thread end
function done(summary)
  local lost = summary.errors.connect + summary.errors.read + summary.errors.write + summary.errors.timeout
  print("Failures: " .. worker:get("wrong") + lost)
end
"""


def run_code_throughput(folder: Path, server: Server) -> None:
    script = write_tree(folder, {"load.lua": WRK_SCRIPT % PROGRAM}) / "load.lua"
    flags = ("-t1", "-c64", f"-d{SECONDS}s", "--timeout", "30s", "-s", script)
    url = f"http://{server.address}/sandboxfusion/run_code"
    report = run("wrk", *flags, "-H", f"Authorization: Bearer {server.token}", url)
    rate, failures = re.findall(r"(?:Requests/sec|Failures): +(\d+)", report)
    row("`run_code` at 64 connections", f"{rate} a second, {failures} failed", "300, and 0")


def runner_latencies(folder: Path) -> list[float]:
    files = {"challenge.yaml": "title: Double\n", "prompt.md": "Double it.\n"}
    files |= {"cases/visible/1.in": "21", "cases/visible/1.out": "42"}
    answers = {f"{n}.py": f"{PROGRAM}{n}" for n in range(RUNS + 1)}
    challenge = write_tree(folder / "double", files)
    paths = [write_tree(folder / "answers", answers) / name for name in answers]
    printed = run(BUILD / "bench-client", "latency", challenge, *paths, BENCH_PAUSE=str(PAUSE))
    return list(map(float, printed.split()))[1:]


def wait_latencies(server: Server) -> list[float]:
    connection = http.client.HTTPConnection(server.address)

    def submit(number: int) -> None:
        body = {"language_id": 71, "source_code": f"{PROGRAM}{number}", "stdin": "21"}
        headers = {"X-Auth-Token": server.token, "Content-Type": "application/json"}
        path = "/judge0/submissions?wait=true"
        connection.request("POST", path, json.dumps(body).encode(), headers)
        if json.load(connection.getresponse())["stdout"] != "42\n":
            raise RuntimeError("the output is wrong")

    times = []
    for number in range(RUNS + 1):
        time.sleep(PAUSE)
        times.append(milliseconds(submit, number))
    return times[1:]


def measure(folder: Path) -> None:
    heading("Drop-in APIs, with a one-line Python program", "Measure", "Result", "Target")
    alone = runner_latencies(folder)
    with services.server(folder) as server:
        run_code_throughput(folder, server)
        served = wait_latencies(server)
    row("The runner alone", spread(alone), "")
    row("Judge0 with `wait=true`, stored", spread(served), "")
    row("Added", f"{statistics.median(served) - statistics.median(alone):.1f}", "5")
