"""A client of Lean's own language server, for one file that is never saved."""

import json
import subprocess
from itertools import count


class Editor:
    def __init__(self, project, name):
        self._server = subprocess.Popen(
            [project.toolchain.program("lake"), "serve"],
            cwd=project.root,
            env=project.environment(),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.pid, self._uri = self._server.pid, (project.root / name).as_uri()
        self._numbers, self._version, self._diagnostics = count(1), 0, []
        self._request("initialize", {"rootUri": project.root.as_uri(), "capabilities": {}})
        self._send("initialized", {})

    def type(self, text):
        self._version += 1
        document = {"uri": self._uri, "version": self._version}
        if self._version == 1:
            document |= {"languageId": "lean4", "text": text}
            self._send("textDocument/didOpen", {"textDocument": document})
        else:
            change = {"textDocument": document, "contentChanges": [{"text": text}]}
            self._send("textDocument/didChange", change)

    def messages(self, text):
        """The line from 1, severity and text of each, once the server is done with `text`."""
        self.type(text)
        self._request(
            "textDocument/waitForDiagnostics", {"uri": self._uri, "version": self._version}
        )
        severities = {1: "error", 2: "warning", 3: "info"}
        return [
            (each["range"]["start"]["line"] + 1, severities[each["severity"]], each["message"])
            for each in self._diagnostics
        ]

    def call(self, method, line, parameters):
        session = self._request("$/lean/rpc/connect", {"uri": self._uri})
        place = {"textDocument": {"uri": self._uri}, "position": {"line": line - 1, "character": 1}}
        return self._request(
            "$/lean/rpc/call", session | place | {"method": method, "params": parameters}
        )

    def close(self):
        self._request("shutdown", None)
        self._send("exit", None)
        self._server.wait(30)

    def _send(self, method, parameters, **more):
        message = {"jsonrpc": "2.0", "method": method, "params": parameters} | more
        body = json.dumps(message).encode()
        self._server.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self._server.stdin.flush()

    def _request(self, method, parameters):
        self._send(method, parameters, id=(number := next(self._numbers)))
        while True:
            length = int(self._server.stdout.readline().split(b":")[1])
            message = json.loads(self._server.stdout.read(length + 2))
            if message.get("method") == "textDocument/publishDiagnostics":
                self._diagnostics = message["params"]["diagnostics"]
            elif "method" not in message and message["id"] == number:
                return message["result"]
