"""Model servers on loopback: one that follows a script, and a real Ollama."""

import json
import os
import socket
import subprocess
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from huggingface_hub import snapshot_download

from leanbridge.lean.toolchain.processes import ProcessGroup

from ..conda import installed


class Scripted(ThreadingHTTPServer):
    """Gives its replies in turn, and then the last again.

    A reply is a text, the fields of a choice, an HTTP status, raw bytes, or seconds of silence.
    It may also be a status with a body, or a function from the request to a reply.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url, self.replies, self.requests = f"http://127.0.0.1:{self.server_port}", [], []

    def prompts(self):
        return [body["messages"][-1]["content"] for _, _, body in self.requests]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers, body))
        reply = self.server.replies[min(len(self.server.requests), len(self.server.replies)) - 1]
        reply = reply(body) if callable(reply) else reply
        if isinstance(reply, float):
            return time.sleep(reply)
        status = reply if isinstance(reply, int) else 200
        if isinstance(reply, str):
            reply = {"message": {"role": "assistant", "content": reply}, "finish_reason": "stop"}
        answer = {"choices": [reply]} if status == 200 else {"error": self.headers["Authorization"]}
        status, answer = reply if isinstance(reply, tuple) else (status, answer)
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Location", "/elsewhere")
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        return self.wfile.write(reply if isinstance(reply, bytes) else json.dumps(answer).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with Scripted() as scripted:
        Thread(target=scripted.serve_forever, args=[0.01], daemon=True).start()
        yield scripted
        scripted.shutdown()


@pytest.fixture(scope="session")
def ollama(tmp_path_factory):
    """The address of conda-forge's Ollama, which serves SmolLM2 as `small`."""
    program = installed("ollama", ["ollama * cpu*"]) / "bin" / "ollama"
    home = tmp_path_factory.mktemp("ollama")
    snapshot_download(
        "HuggingFaceTB/SmolLM2-135M-Instruct",
        allow_patterns=["*.json", "model.safetensors"],
        local_dir=home / "weights",
    )
    (home / "weights" / "Modelfile").write_text("FROM .")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = probe.getsockname()
    host = f"127.0.0.1:{address[1]}"
    environment = os.environ | {"HOME": str(home), "OLLAMA_HOST": host, "OLLAMA_NO_CLOUD": "1"}
    with ProcessGroup(environment) as group:
        serving = group.spawn([program, "serve"], stdout=subprocess.DEVNULL)
        while serving.poll() is None:
            with suppress(OSError), socket.create_connection(address):
                break
            time.sleep(0.05)
        create = [program, "create", "small"]
        subprocess.run(
            create, cwd=home / "weights", env=environment, check=True, capture_output=True
        )
        yield f"http://{host}"
