"""Every provider against a local server that follows its wire format."""

import socket
import time
from email.utils import formatdate

import pytest
from evaluating import answer, asked
from mock_provider import KEY, USAGE, VARIABLES, Answer, Raw
from support import assay, json_lines

pytest_plugins = ["evaluating"]
each_provider = pytest.mark.parametrize("provider", VARIABLES)
RIGHT = answer(0)


def error(status, headers=None, **fields):
    return Raw(status, {"error": {"message": "no", **fields}}, headers or {})


def google(status, *details):
    return error(status, code=status, details=list(details))


def quota(name):
    return {
        "@type": "type.googleapis.com/google.rpc.QuotaFailure",
        "violations": [{"quotaId": name}],
    }


def retry_in(delay):
    return {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": delay}


def parameters(request):
    return {k: v for k, v in request.body.items() if k not in ("messages", "contents", "input")}


STREAM = {"model": "m", "stream": True}
CHAT = STREAM | {"stream_options": {"include_usage": True}}
BARE = {
    "openai": CHAT,
    "compatible": CHAT,
    "groq": STREAM,
    "openai-responses": STREAM | {"store": False},
    "anthropic": STREAM | {"max_tokens": 16384},
    "gemini": {},
    "ollama": STREAM | {"truncate": False, "shift": False},
}
SAMPLING = {"temperature": 0.2, "top_p": 0.9}
CHAT_CHOICES = SAMPLING | {"seed": 5, "reasoning_effort": "low"}
CHOSEN = {
    "openai": CHAT_CHOICES | {"max_completion_tokens": 64},
    "groq": CHAT_CHOICES | {"max_completion_tokens": 64},
    "compatible": CHAT_CHOICES | {"max_tokens": 64},
    "openai-responses": SAMPLING
    | {"max_output_tokens": 64, "reasoning": {"effort": "low"}, "instructions": "Be brief."},
    "anthropic": SAMPLING
    | {"max_tokens": 64, "output_config": {"effort": "low"}, "system": "Be brief."},
    "gemini": {
        "systemInstruction": {"parts": [{"text": "Be brief."}]},
        "generationConfig": {
            "temperature": 0.2,
            "topP": 0.9,
            "seed": 5,
            "maxOutputTokens": 64,
            "thinkingConfig": {"thinkingLevel": "low"},
        },
    },
    "ollama": {"options": SAMPLING | {"seed": 5, "num_predict": 64}, "think": "low"},
}


@each_provider
def test_a_reply_is_recorded_and_nothing_unasked_is_sent(bench, provider):
    model = f"{provider}/m"
    score = bench.score("--model", model, "--prices", f"{model}=2/10/1")
    (request,), (line,) = bench.server.requests, bench.lines()
    assert parameters(request) == BARE[provider]
    keys = {"gemini": ("x-goog-api-key", KEY), "ollama": ("Authorization", None)}
    name, value = keys.get(provider, ("Authorization", f"Bearer {KEY}"))
    assert request.headers[name] == value
    usage = USAGE | ({"cached_tokens": 0, "reasoning_tokens": 0} if provider == "ollama" else {})
    assert {key: line[key] for key in usage} == {key: score[key] for key in usage} == usage
    assert score["cost_usd"] == pytest.approx((700 - usage["cached_tokens"]) / 1e6)
    assert (line["reply"], line["finish"], line["passed"]) == (RIGHT, "complete", True)
    assert line["finish_reason"] in ("stop", "STOP", "end_turn", "completed")
    assert 0 <= line["latency_ms"] < 5000


@each_provider
def test_chosen_parameters_go_under_the_providers_names(bench, provider):
    flags = "--temperature 0.2 --top-p 0.9 --max-tokens 64 --reasoning-effort low".split()  # noqa: SIM905
    flags += [] if provider in ("anthropic", "openai-responses") else ["--seed", "5"]
    extra = ["--system-prompt", "Be brief.", "--extra-body", '{"extra": [1]}']
    bench.score("--model", f"{provider}/m", *flags, *extra)
    (request,) = bench.server.requests
    assert parameters(request) == BARE[provider] | CHOSEN[provider] | {"extra": [1]}
    if provider in ("openai", "groq", "compatible", "ollama"):
        assert request.body["messages"][0] == {"role": "system", "content": "Be brief."}
    if provider == "anthropic":
        assert request.headers["anthropic-version"] == "2023-06-01"


def test_a_limit_that_is_reached_or_ignored_is_noticed(bench):
    assert bench.score("--model", "openai-responses/m", "--max-tokens", 50)["truncated"] == 1
    assert "ignored" in bench.score("--model", "openai/m", "--max-tokens", 9)["notes"][0]


def test_each_sample_has_its_own_seed(bench):
    bench.score("--model", "openai/m", "-n", 3, "--seed", 10)
    assert sorted(request.body["seed"] for request in bench.server.requests) == [10, 11, 12]
    assert "takes no seed" in bench.run("--model", "anthropic/m", "--seed", 1).stderr


@each_provider
def test_broken_replies_are_retried_and_their_text_is_discarded(bench, provider):
    wrong = answer(0, right=False)
    faults = [Answer(wrong, ending) for ending in ("cut", "dropped", "error")]
    faults += [Answer(""), Raw(502, "<html>Bad gateway</html>"), Raw(200, "data: {broken\n\n")]
    bench.use_tasks(len(faults))
    bench.server.respond = lambda request: (
        faults.pop() if first_time(bench, request) else answer(asked(request))
    )
    score = bench.score("--model", f"{provider}/m", "--concurrency", 8)
    assert score["verdicts"] == {"ACCEPTED": 6}
    for number, line in enumerate(bench.lines()):
        assert (line["reply"], line["requests"]) == (answer(number), 2)


def first_time(bench, request):
    return asked(request) not in map(asked, bench.server.requests[: request.number])


@each_provider
def test_endings_are_labelled_and_faults_are_not_wrong_answers(bench, provider):
    replies = [
        RIGHT,
        Answer("```python\ndef add_1(x):\n    return (x +", "truncated"),
        Answer("", "truncated"),
        Answer("I cannot help.", "refused"),
        Answer(answer(4), "odd"),
        Answer(answer(5), "error"),
        Answer(answer(6), "cut"),
        Answer(""),
    ]
    bench.use_tasks(len(replies))
    bench.server.respond = lambda request: replies[asked(request)]
    score = bench.score("--model", f"{provider}/m", "--retries", 0)
    lines = bench.lines()
    refusal = "complete" if provider == "ollama" else "refused"
    assert [line["finish"] for line in lines[:4]] == ["complete", "truncated", "truncated", refusal]
    assert [line["verdict"] for line in lines[1:]] == 3 * ["COMPILE_ERROR"] + 4 * [
        "GENERATION_FAILED"
    ]
    assert "over capacity" in lines[5]["message"]
    assert (score["pass_at_k"], score["faults"], score["truncated"]) == ({"1": 0.25}, 4, 2)


HINTS = {
    "seconds": lambda: ("groq", error(429, {"Retry-After": "1.2"})),
    "milliseconds": lambda: ("openai", error(429, {"retry-after-ms": 1200, "retry-after": 90})),
    "date": lambda: (
        "anthropic",
        error(429, {"Retry-After": formatdate(time.time() + 2.3, usegmt=True)}),
    ),
    "body": lambda: ("gemini", google(429, quota("RequestsPerMinute"), retry_in("1.2s"))),
    "overload": lambda: ("anthropic", error(529, {"Retry-After": "1.2"})),
    "payment": lambda: ("compatible", error(402, {"Retry-After": "1.2"})),
}


@pytest.mark.parametrize("hint", HINTS)
def test_every_request_waits_as_long_as_the_service_asks(bench, hint):
    bench.use_tasks(3)
    bench.server.respond = lambda r: answer(asked(r)) if r.number else HINTS[hint]()[1]
    assert bench.score("--model", f"{HINTS[hint]()[0]}/m", "--concurrency", 1)["passed"] == 3
    first, second, *_ = bench.server.requests
    assert 1.2 <= second.time - first.time < 10


def test_a_rate_limit_slows_the_run_and_loses_nothing(bench):
    active = []

    def respond(request):
        if len(active) >= 3:
            return error(429, {"retry-after-ms": 20}, code="rate_limit_exceeded")
        active.append(request)
        time.sleep(0.03)
        active.pop()
        return answer(asked(request))

    bench.server.respond = respond
    assert bench.score("--model", "openai/m", "-n", 60, "--concurrency", 32)["passed"] == 60
    assert len(bench.server.requests) < 200


HOPELESS = [
    *[(provider, error(401), "key") for provider in VARIABLES],
    ("openai", error(429, type="insufficient_quota"), "quota"),
    ("openai-responses", error(429, code="project_spend_limit_exceeded"), "quota"),
    ("anthropic", error(429, details={"error_code": "enforced_spend_limit_reached"}), "quota"),
    ("anthropic", error(400, message="Your credit balance is too low"), "quota"),
    ("gemini", google(400, {"reason": "API_KEY_INVALID"}), "GEMINI_API_KEY"),
    ("gemini", Raw(429, [google(429, retry_in("1s"), quota("RequestsPerDay")).body]), "quota"),
    ("groq", error(400, code="blocked_api_access"), "quota"),
    ("groq", error(429, {"Retry-After": 7200}), "120 minutes"),
    ("compatible", error(402, code=402), "quota"),
    ("ollama", Raw(404, {"error": "model 'm' not found"}), "model 'm' not found"),
]


@pytest.mark.parametrize(("provider", "response", "cause"), HOPELESS)
def test_a_bad_key_or_spent_quota_stops_at_once(bench, provider, response, cause):
    bench.server.script(response)
    score = bench.score("--model", f"{provider}/m", "-n", 500, status=3)
    assert cause in bench.finished.stderr
    assert score["pass_at_k"] == {}
    assert len(bench.server.requests) <= 16


@pytest.mark.parametrize(
    ("provider", "response", "requests"),
    [
        ("openai", error(429, code="rate_limit_exceeded", message="Request too large for m"), 1),
        ("openai", error(500, {"x-should-retry": "false"}), 1),
        ("openai", error(400, {"x-should-retry": "true"}), 2),
        ("openai", error(400, code="unsupported_value"), 1),
        ("openai", Raw(307, "", {"Location": "/compatible/v1/chat/completions"}), 1),
        ("groq", error(413, code="rate_limit_exceeded"), 1),
        ("groq", error(498), 2),
        ("compatible", error(501, code=501), 1),
        ("compatible", error(429, message="You exceeded your current quota"), 2),
        ("ollama", Raw(503, {"error": "server busy"}), 2),
    ],
)
def test_only_what_may_succeed_is_retried(bench, provider, response, requests):
    bench.server.script(response)
    score = bench.score("--model", f"{provider}/m", "--retries", 1, status=3)
    assert (score["verdicts"], len(bench.server.requests)) == ({"GENERATION_FAILED": 1}, requests)


def test_a_server_that_is_down_stops_the_run(bench):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        bench.env["OLLAMA_HOST"] = f"127.0.0.1:{unused.getsockname()[1]}"
        assert bench.score("--model", "ollama/m", "-n", 500, status=3)["samples"] < 10
    assert "cannot be reached" in bench.finished.stderr


def test_a_silent_server_times_out(bench):
    bench.server.script(Answer(RIGHT, delay=60), RIGHT)
    assert bench.score("--model", "openai/m", "--request-timeout", 0.5)["passed"] == 1


def test_an_endless_reply_is_cut_off(bench):
    chunk = 'data: {"choices":[{"delta":{"content":"' + "x" * 100_000 + '"}}]}\n\n'
    bench.server.script(Raw(200, chunk * 50))
    bench.score("--model", "openai/m", status=3)
    assert "larger than the limit" in bench.lines()[0]["message"]


def test_a_server_that_does_not_stream_is_understood(bench):
    choice = {"message": {"content": RIGHT}, "finish_reason": "stop"}
    bench.server.script(Raw(200, {"choices": [choice], "usage": {"completion_tokens": 9}}))
    score = bench.score("--model", "compatible/m")
    assert (score["passed"], score["output_tokens"]) == (1, 9)


def test_gemini_continues_an_unfinished_answer(bench):
    bench.server.script(Answer(RIGHT[:20], "continued"), Answer("x", "cut"), RIGHT[20:])
    assert bench.score("--model", "gemini/m")["output_tokens"] == 100
    assert bench.lines()[0]["reply"] == RIGHT
    assert [r.body.get("continuationToken") for r in bench.server.requests] == [
        None,
        "more",
        "more",
    ]


def test_gemini_may_block_the_prompt(bench):
    bench.server.script(Raw(200, 'data: {"promptFeedback":{"blockReason":"OTHER"}}\n\n'))
    assert bench.score("--model", "gemini/m")["refused"] == 1


def test_the_key_reaches_no_output_file_or_box(bench):
    snoop = "```python\nimport os\ndef add_0(x):\n    raise Exception(str(os.environ))\n```"
    replies = [snoop, f"Your key is {KEY}", error(400, message="x" * 385 + f" {KEY} is wrong")]
    bench.use_tasks(3)
    bench.server.respond = lambda request: replies[asked(request)]
    finished = bench.run("--model", "openai/m")
    assert "environ(" in bench.lines()[0]["message"]
    files = [path.read_text() for path in bench.out.iterdir()]
    assert not any(KEY[:12] in text for text in [finished.stdout, finished.stderr, *files])


def test_a_fallback_answers_under_its_own_name(bench):
    bench.use_tasks(4)
    bench.server.respond = lambda request: (
        error(400) if "groq" in request.path and asked(request) > 0 else answer(asked(request))
    )
    flags = ["--model", "groq/m", "--fallback-model", "ollama/m"]
    for _ in range(2):
        first, second = bench.scores(*flags)
        assert first["verdicts"] == {"ACCEPTED": 1, "GENERATION_FAILED": 3}
        assert (second["model"], second["fallback"], second["passed"]) == ("ollama/m", True, 3)
    assert sum("ollama" in request.path for request in bench.server.requests) == 3


def test_a_fallback_takes_over_from_a_spent_quota(bench):
    bench.server.respond = lambda r: error(402) if "groq" in r.path else RIGHT
    flags = ["--model", "groq/m", "--fallback-model", "ollama/m", "-n", 40, "--concurrency", 2]
    first, second = bench.scores(*flags)
    assert (first["faults"], first["pass_at_k"], second["passed"]) == (40, {}, 40)
    assert sum("groq" in request.path for request in bench.server.requests) <= 2


def test_models_lists_every_page_of_every_configured_provider(bench):
    listed = {line["model"] for line in json_lines(assay("models", "--json", env=bench.env).stdout)}
    assert listed == {f"{p}/{m}" for p in VARIABLES for m in "ab"} | {"demo/strong", "demo/weak"}


def test_models_asks_only_configured_providers(bench):
    finished = assay("models", env=bench.server.variables("groq"))
    assert [request.path for request in bench.server.requests] == ["/groq/openai/v1/models"]
    assert finished.returncode == 0
    assert "set OLLAMA_HOST" in finished.stderr
    assert "demo/weak  (a demo" in finished.stdout
    bench.server.listing_fault = error(401, message=f"{KEY} is wrong")
    finished = assay("models", env=bench.server.variables("groq"))
    assert finished.returncode == 3
    assert "groq: HTTP 401: [redacted] is wrong" in finished.stderr
