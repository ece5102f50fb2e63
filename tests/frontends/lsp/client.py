"""An editor's side of the protocol, written from the specification and without pygls."""

import json
import os
import re
import subprocess
from itertools import count

from tests.helpers import COMMAND

CARET = "‸"
_CODECS = {"utf-16": ("utf-16-le", 2), "utf-8": ("utf-8", 1), "utf-32": ("utf-32-le", 4)}


class Client:
    def __init__(self, home, encodings=None):
        self.process = subprocess.Popen(
            [*COMMAND, "lsp", "--stdio"],
            env=os.environ | {"NPLM_KEYBOARD_HOME": str(home)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
        self.notifications, self._numbers = [], count(1)
        abilities = {"general": {"positionEncodings": encodings}} if encodings else {}
        answer = self.request("initialize", processId=None, rootUri=None, capabilities=abilities)
        self.capabilities = answer["capabilities"]
        self._codec, self._unit = _CODECS[self.capabilities.get("positionEncoding", "utf-16")]
        self.notify("initialized")

    def send(self, body):
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def notify(self, method, id=None, **params):
        message = {"jsonrpc": "2.0", "method": method, "params": params}
        self.send(json.dumps(message | ({"id": id} if id else {})).encode())

    def receive(self):
        assert self.process.stdout.peek(1), self.process.stderr.read()
        headers = b"".join(iter(self.process.stdout.readline, b"\r\n"))
        message = json.loads(self.process.stdout.read(int(re.search(rb"\d+", headers)[0])))
        if "method" in message:
            self.notifications.append(message)
        return message

    def request(self, method, **params):
        number = next(self._numbers)
        self.notify(method, id=number, **params)
        while (message := self.receive()).get("id") != number:
            pass
        return message["result"]

    def close(self):
        """What the server wrote to its log."""
        self.send(b'{"jsonrpc": "2.0", "id": 0, "method": "shutdown"}')
        self.send(b'{"jsonrpc": "2.0", "method": "exit"}')
        log = self.process.communicate()[1]
        assert self.process.returncode == 0
        return log.decode()

    def open(self, text, language="markdown", suffix=""):
        uri = f"file:///notes/a%20letter{next(self._numbers)}{suffix}"
        item = {"uri": uri, "languageId": language, "version": 1, "text": text}
        self.notify("textDocument/didOpen", textDocument=item)
        return uri

    def change(self, uri, start, end, text):
        self.notify(
            "textDocument/didChange",
            textDocument={"uri": uri, "version": next(self._numbers)},
            contentChanges=[{"range": {"start": start, "end": end}, "text": text}],
        )

    def end_of(self, text):
        lines = re.split("\r\n|\r|\n", text)
        units = len(lines[-1].encode(self._codec)) // self._unit
        return {"line": len(lines) - 1, "character": units}

    def items_at(self, uri, position):
        at = {"textDocument": {"uri": uri}, "position": position}
        answer = self.request("textDocument/completion", **at)
        assert answer["isIncomplete"]
        return sorted(answer["items"], key=lambda item: item["sortText"])

    def items(self, marked, **kind):
        before, _, after = marked.partition(CARET)
        return self.items_at(self.open(before + after, **kind), self.end_of(before))

    def diagnostics(self, uri):
        """The next that are published for that file."""
        while True:
            message = self.receive()
            if message.get("params", {}).get("uri") == uri:
                return message["params"]["diagnostics"]

    def fixes(self, uri, span):
        at = {"textDocument": {"uri": uri}, "range": span, "context": {"diagnostics": []}}
        return self.request("textDocument/codeAction", **at)

    def offsets(self, text, span):
        places = [self.end_of(text[:offset]) for offset in range(len(text) + 1)]
        return places.index(span["start"]), places.index(span["end"])

    def edited(self, text, edit):
        start, end = self.offsets(text, edit["range"])
        return text[:start] + edit["newText"] + text[end:]

    def accept(self, marked, word):
        edits = {item["label"]: item["textEdit"] for item in self.items(marked)}
        return self.edited(marked.replace(CARET, ""), edits[word])
