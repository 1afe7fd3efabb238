"""A stand-in, on this machine, for a service that speaks OpenAI's chat completions API."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "sk-test-0a1b2c3d4e5f6a7b8c9d"
USAGE = {"prompt_tokens": 100, "completion_tokens": 7, "total_tokens": 107}
HANG_UP, SILENCE = "hang up", "silence"
_CODES = {401: "invalid_api_key", 404: "model_not_found", 429: "rate_limit_exceeded"}


def error(status, message):
    kind = "server_error" if status >= 500 else "invalid_request_error"
    return status, {
        "error": {"message": message, "type": kind, "param": None, "code": _CODES.get(status)}
    }


def completion(text, usage=USAGE):
    message = {"role": "assistant", "content": text, "refusal": None}
    choice = {"index": 0, "message": message, "logprobs": None, "finish_reason": "stop"}
    head = {"id": "chatcmpl-1", "object": "chat.completion", "created": 1, "model": "any"}
    return 200, {**head, "choices": [choice], "usage": usage}


def legal_moves(messages):
    return messages[1]["content"].partition("one to a line:\n")[2].splitlines()


def play(model, messages):
    """The model `small` has to be told twice. Any other names a legal move at once."""
    if len(messages) == 1:
        return completion("OK")
    if model == "small" and len(messages) == 2:
        return completion("The corner looks safe.")
    moves = legal_moves(messages)
    return completion(f"I thought of {moves[-1]}, but no.\n\n**Move:** `{moves[0]}`.")


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        reply = self.server.reply(self.path, self.headers["Authorization"], asked)
        if reply == SILENCE:
            self.rfile.read(1)  # until the client gives up
        elif reply != HANG_UP:
            status, body = reply
            data = (body if isinstance(body, str) else json.dumps(body)).encode()
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *_):
        """It prints nothing."""


class ModelService(ThreadingHTTPServer):
    """Its next turns get the replies in `script`, and later ones those of `play`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.script, self.asked = [], []
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def reply(self, path, authorization, asked):
        model, messages = asked["model"], asked["messages"]
        self.asked.append(messages)
        if path != "/v1/chat/completions":
            return error(404, f"Invalid URL (POST {path})")
        if authorization != f"Bearer {KEY}":
            return error(401, f"Incorrect API key provided: {authorization.split()[-1]}.")
        if model not in ("big", "small"):
            return error(404, f"The model `{model}` does not exist.")
        return self.script.pop(0) if self.script and messages[1:] else play(model, messages)
