"""Each protocol that Ollama speaks, against the real thing.

TEST_OLLAMA_HOST is the host:port of a server to use, and TEST_OLLAMA_MODEL a model that it has.
"""

import os

import pytest
from support import assay

pytest_plugins = ["evaluating"]
PATHS = {
    "ollama": ("OLLAMA_HOST", ""),
    "openai": ("OPENAI_BASE_URL", "/v1"),
    "openai-responses": ("OPENAI_BASE_URL", "/v1"),
    "compatible": ("COMPATIBLE_BASE_URL", "/v1"),
    "anthropic": ("ANTHROPIC_BASE_URL", ""),
}
pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif("TEST_OLLAMA_HOST" not in os.environ, reason="TEST_OLLAMA_HOST is not set"),
]


@pytest.fixture(params=PATHS)
def provider(request, bench):
    variable, path = PATHS[request.param]
    bench.env[variable] = f"http://{os.environ['TEST_OLLAMA_HOST']}{path}"
    return request.param


def test_a_reply_arrives_whole(bench, provider):
    template = bench.folder / "template"
    template.write_text("What is the capital of France? Answer briefly. ({{language}})")
    model = f"{provider}/{os.environ['TEST_OLLAMA_MODEL']}"
    score = bench.score("--model", model, "--temperature", 0, "--template", template)
    (line,) = bench.lines()
    assert line["finish"] == "complete" and "Paris" in line["reply"]
    assert score["input_tokens"] > 0 and score["output_tokens"] > 0


def test_the_token_limit_is_obeyed_and_labelled(bench, provider):
    model = f"{provider}/{os.environ['TEST_OLLAMA_MODEL']}"
    score = bench.score("--model", model, "--temperature", 0, "--max-tokens", 5)
    # Ollama knows only max_tokens, which OpenAI's own models refuse.
    if provider == "openai" and score["output_tokens"] > 5:
        assert "ignored the token limit" in score["notes"][0]
    else:
        assert (score["output_tokens"], score["truncated"]) == (5, 1)


def test_a_missing_model_stops_the_run(bench, provider):
    assert bench.score("--model", f"{provider}/absent", "-n", 100, status=3)["samples"] <= 16
    assert "not found" in bench.finished.stderr


def test_models_are_listed(bench, provider):
    assert os.environ["TEST_OLLAMA_MODEL"] in assay("models", provider, env=bench.env).stdout
