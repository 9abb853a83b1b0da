"""A real `discas serve` on loopback, and a client for it."""

import http.client
import json
import re
import subprocess
import sys
from contextlib import closing, contextmanager
from tempfile import TemporaryFile

from batch_support import ENVIRONMENT, wait_for


class Server:
    def __init__(self, process, log, token):
        self.process, self._log = process, log
        self.headers = {"Authorization": f"Bearer {token}"} if token else {}
        wait_for(lambda: "Listening" in self.log or process.poll() is not None)
        listening = re.match(r"Listening on (http://(127\.0\.0\.1:\d+))\n", self.log)
        assert listening, self.log
        self.url, self.address = listening.groups()

    @property
    def log(self):
        self._log.seek(0)
        return self._log.read().decode()

    def send(self, path, body=None, kind="text/plain", **headers):
        """Start a request. `answer` waits for it."""
        if isinstance(body, dict | list):
            body, kind = json.dumps(body), "application/json"
        headers = self.headers | ({"Content-Type": kind} if kind else {}) | headers
        connection = http.client.HTTPConnection(self.address, timeout=120)
        content = body.encode() if isinstance(body, str) else body
        connection.request("GET" if body is None else "POST", path, content, headers)
        return connection

    def ask(self, *arguments, **options):
        return answer(self.send(*arguments, **options))


def answer(connection):
    with closing(connection), connection.getresponse() as response:
        return response.status, json.loads(response.read() or "null")


@contextmanager
def serving(pipeline, *options, token=""):
    command = [sys.executable, "-m", "discas", "serve", pipeline, "--port=0", *options]
    environment = ENVIRONMENT | {"DISCAS_TOKEN": token}
    with TemporaryFile("a+b") as log, subprocess.Popen(command, env=environment, stderr=log) as run:
        try:
            server = Server(run, log, token)
            yield server
            assert "Traceback" not in server.log
        finally:
            run.kill()


def form(**files):
    """The body and the type of a multipart form. Each value is a file's name and its content."""
    parts = (
        f'--edge\r\nContent-Disposition: form-data; name="{field}"; filename="{name}"\r\n'.encode()
        + b"Content-Type: application/octet-stream\r\n\r\n%b\r\n" % content
        for field, (name, content) in files.items()
    )
    return b"".join(parts) + b"--edge--\r\n", "multipart/form-data; boundary=edge"
