"""A server on loopback that speaks each provider's documented wire format, faults included."""

import contextlib
import json
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

KEY = "sk-test-0123456789abcdef"
USAGE = {"input_tokens": 100, "cached_tokens": 40, "output_tokens": 50, "reasoning_tokens": 20}
THOUGHT = "```python\nraise SystemExit('a draft')\n```\n"


@dataclass
class Answer:
    text: str
    ending: str = "complete"  # truncated, refused, odd, cut, dropped or error
    delay: float = 0


@dataclass
class Raw:
    status: int
    body: object
    headers: dict = field(default_factory=dict)


@dataclass
class Request:
    path: str
    headers: object
    body: dict
    number: int
    time: float

    @property
    def messages(self):
        if "contents" in self.body:
            return [turn["parts"][0]["text"] for turn in self.body["contents"]]
        return [turn["content"] for turn in self.body.get("messages") or self.body["input"]]


def sse(data, name=None):
    return (f"event: {name}\n" if name else "") + f"data: {json.dumps(data)}\n\n"


def named(kind, **fields):
    return sse({"type": kind, **fields}, kind)


def pieces(text):
    return [text[i : i + 16] for i in range(0, len(text), 16)]


# Each protocol returns the events of an answer's body, those of its end, and an error event.


def chat(answer, groq=False):
    def chunk(delta, reason=None, **more):
        choice = {"index": 0, "delta": delta, "finish_reason": reason}
        return sse({"object": "chat.completion.chunk", "choices": [choice], **more})

    usage = {
        "prompt_tokens": 100,
        "completion_tokens": 50,
        "prompt_tokens_details": {"cached_tokens": 40},
        "completion_tokens_details": {"reasoning_tokens": 20},
    }
    reason = {"truncated": "length", "odd": "tool_calls"}.get(answer.ending, "stop")
    key = "refusal" if answer.ending == "refused" else "content"
    body = [": keep-alive\n\n", chunk({"role": "assistant", "content": None, "reasoning": THOUGHT})]
    body += [chunk({key: piece}) for piece in pieces(answer.text)]
    if groq:
        end = [chunk({}, reason, x_groq={"usage": usage})]
        error = chunk({}, x_groq={"error": "over capacity"})
    else:
        end = [chunk({}, reason), sse({"choices": [], "usage": usage})]
        error = sse({"error": {"message": "over capacity", "type": "server_error"}})
    return body, [*end, "data: [DONE]\n\n"], error


def responses(answer):
    def message(part, **more):
        return {"type": "message", "role": "assistant", "content": [part], **more}

    refused = answer.ending == "refused"
    part = {"type": "refusal", "refusal": answer.text}
    reason = {"truncated": "max_output_tokens", "odd": "tool_calls"}.get(answer.ending)
    response = {
        "status": "incomplete" if reason else "completed",
        "error": None,
        "incomplete_details": reason and {"reason": reason},
        "output": [
            {"type": "reasoning", "content": [{"type": "reasoning_text", "text": THOUGHT}]},
            message({"type": "output_text", "text": THOUGHT}, phase="commentary"),
            message(part if refused else {"type": "output_text", "text": answer.text}),
        ],
        "usage": {
            "input_tokens": 100,
            "input_tokens_details": {"cached_tokens": 40},
            "output_tokens": 50,
            "output_tokens_details": {"reasoning_tokens": 20},
        },
    }
    delta = "response.refusal.delta" if refused else "response.output_text.delta"
    body = [named("response.created", response={"status": "in_progress", "error": None})]
    body += [named("response.output_text.delta", delta=THOUGHT)]
    body += [named(delta, delta=piece) for piece in pieces(answer.text)]
    failed = {"status": "failed", "error": {"code": "server_error", "message": "over capacity"}}
    end = [named(f"response.{response['status']}", response=response)]
    return body, end, named("response.failed", response=failed)


def anthropic(answer):
    usage = {"input_tokens": 50, "cache_creation_input_tokens": 10, "cache_read_input_tokens": 40}
    reasons = {"truncated": "max_tokens", "refused": "refusal", "odd": "pause_turn"}
    body = [
        named("message_start", message={"content": [], "usage": {**usage, "output_tokens": 1}}),
        named("content_block_start", index=0, content_block={"type": "thinking", "thinking": ""}),
        named(
            "content_block_delta", index=0, delta={"type": "thinking_delta", "thinking": THOUGHT}
        ),
        named("content_block_stop", index=0),
        named("ping"),
        named("content_block_start", index=1, content_block={"type": "text", "text": ""}),
    ]
    for piece in pieces(answer.text):
        body += [named("content_block_delta", index=1, delta={"type": "text_delta", "text": piece})]
    end = [
        named("content_block_stop", index=1),
        named(
            "message_delta",
            delta={"stop_reason": reasons.get(answer.ending, "end_turn")},
            usage={"output_tokens": 50, "output_tokens_details": {"thinking_tokens": 20}},
        ),
        named("message_stop"),
    ]
    return body, end, named("error", error={"type": "overloaded_error", "message": "over capacity"})


def gemini(answer):
    def chunk(part, **more):
        return {"candidates": [{"content": {"role": "model", "parts": [part]}, **more}]}

    usage = {
        "promptTokenCount": 100,
        "cachedContentTokenCount": 40,
        "candidatesTokenCount": 30,
        "thoughtsTokenCount": 20,
    }
    reasons = {"truncated": "MAX_TOKENS", "refused": "SAFETY", "odd": "OTHER"}
    last = {"finishReason": reasons.get(answer.ending, "STOP")}
    if answer.ending == "continued":
        last = {"finishReason": "CONTINUATION", "continuationToken": "more"}
    events = [chunk({"text": THOUGHT, "thought": True})]
    events += [chunk({"text": piece}) for piece in pieces(answer.text)]
    events += [{**chunk({"text": ""}, **last), "usageMetadata": usage}]
    *body, end = [sse(event).replace("\n", "\r\n") for event in events]
    error = {"error": {"code": 503, "message": "over capacity", "status": "UNAVAILABLE"}}
    return body, [end], json.dumps(error, indent=2)


def ollama(answer):
    def line(message, **more):
        return (
            json.dumps({"message": {"role": "assistant", **message}, "done": False} | more) + "\n"
        )

    reason = {"truncated": "length", "odd": "unload"}.get(answer.ending, "stop")
    body = [line({"content": "", "thinking": THOUGHT})]
    body += [line({"content": piece}) for piece in pieces(answer.text)]
    end = line({"content": ""}, done=True, done_reason=reason, prompt_eval_count=100, eval_count=50)
    return body, [end], '{"error":"over capacity"}\n'


PROTOCOLS = {
    "/openai/v1/chat/completions": chat,
    "/openai/v1/responses": responses,
    "/compatible/v1/chat/completions": chat,
    "/groq/openai/v1/chat/completions": lambda answer: chat(answer, groq=True),
    "/anthropic/v1/messages": anthropic,
    "/gemini/v1/models/m:streamGenerateContent?alt=sse": gemini,
    "/ollama/api/chat": ollama,
}
# For each provider: its address variable, the path of its base, and its key variable.
VARIABLES = {
    "openai": ("OPENAI_BASE_URL", "/openai/v1", "OPENAI_API_KEY"),
    "openai-responses": ("OPENAI_BASE_URL", "/openai/v1", "OPENAI_API_KEY"),
    "compatible": ("COMPATIBLE_BASE_URL", "/compatible/v1/", "COMPATIBLE_API_KEY"),
    "groq": ("GROQ_BASE_URL", "/groq", "GROQ_API_KEY"),
    "anthropic": ("ANTHROPIC_BASE_URL", "/anthropic", "ANTHROPIC_API_KEY"),
    "gemini": ("GOOGLE_GEMINI_BASE_URL", "/gemini", "GEMINI_API_KEY"),
    "ollama": ("OLLAMA_HOST", "/ollama", "OLLAMA_API_KEY"),
}


def listing(path, query):
    def gemini_model(name, method="generateContent"):
        return {"name": f"models/{name}", "supportedGenerationMethods": [method]}

    if path == "/anthropic/v1/models":
        name = "b" if query.get("after_id") == ["a"] else "a"
        return {"data": [{"id": name}], "has_more": name == "a", "last_id": name}
    if path == "/gemini/v1/models" and query.get("pageToken") == ["p/2"]:
        return {"models": [gemini_model("b"), gemini_model("embedder", "embedContent")]}
    both = {"data": [{"id": "b"}, {"id": "a"}]}
    return {
        "/gemini/v1/models": {"models": [gemini_model("a")], "nextPageToken": "p/2"},
        "/ollama/api/tags": {"models": [{"name": "a"}, {"name": "b"}]},
        "/openai/v1/models": both,
        "/compatible/v1/models": both,
        "/groq/openai/v1/models": both,
    }[path]


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *arguments):
        pass

    def handle(self):
        with contextlib.suppress(ConnectionError):
            super().handle()

    def do_GET(self):
        self.server.note(self, {})
        url = urlsplit(self.path)
        self.send_raw(self.server.listing_fault or Raw(200, listing(url.path, parse_qs(url.query))))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        reply = self.server.respond(self.server.note(self, body))
        if isinstance(reply, Raw):
            self.send_raw(reply)
        else:
            self.send_answer(Answer(reply) if isinstance(reply, str) else reply)

    def send_raw(self, raw):
        body = (raw.body if isinstance(raw.body, str) else json.dumps(raw.body, indent=1)).encode()
        self.send_response(raw.status)
        for name, value in {"Content-Length": len(body), **raw.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def send_answer(self, answer):
        self.server.closing.wait(answer.delay)
        body, end, error = PROTOCOLS[self.path](answer)
        events = body + {"cut": [], "dropped": [], "error": [error]}.get(answer.ending, end)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        self.close_connection = answer.ending == "dropped"
        chunks = [event.encode() for event in events] + ([] if self.close_connection else [b""])
        self.wfile.write(b"".join(b"%x\r\n%s\r\n" % (len(chunk), chunk) for chunk in chunks))


class MockProvider(ThreadingHTTPServer):
    """`respond` turns a Request into a reply's text, an Answer or a Raw response."""

    request_queue_size = 256

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.requests = []
        self.respond = None
        self.listing_fault = None
        self.lock = threading.Lock()
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *exception):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def note(self, handler, body):
        with self.lock:
            number = len(self.requests)
            self.requests.append(Request(handler.path, handler.headers, body, number, time.time()))
            return self.requests[-1]

    def script(self, *replies):
        """Gives these replies in turn, and the last from then on."""
        self.respond = lambda request: replies[min(request.number, len(replies) - 1)]

    def variables(self, *providers):
        """Points the providers here; all of them unless some are named."""
        found = {"no_proxy": "127.0.0.1"}
        for name in providers or VARIABLES:
            address, path, key = VARIABLES[name]
            found |= {address: f"http://127.0.0.1:{self.server_port}{path}", key: KEY}
        return found
