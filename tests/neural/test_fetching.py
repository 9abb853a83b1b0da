"""Fetching and caching the encoder, against a stand-in for the model hub on loopback."""

import hashlib
import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import discas
from discas.core.errors import ConfigurationError

COMMIT = "a" * 40
FETCH = """
import sys
from discas.core.errors import DiscasError
from discas.neural.base import Base, fetch_base
try:
    folder = fetch_base(Base("our/tiny", "a" * 40, {"model.safetensors": sys.argv[1]}), None)
    print(folder / "model.safetensors")
except DiscasError as error:
    sys.exit(str(error))
"""


@pytest.fixture
def hub(tmp_path):
    content = os.urandom(50_000)
    checksum = hashlib.sha256(content).hexdigest()

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_response(200)
            self.send_header("X-Repo-Commit", COMMIT)
            self.send_header("ETag", f'"{checksum}"')
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(server.sent.pop(0) if server.sent else content)

        def log_message(self, *arguments):
            pass

    def fetch(**more):
        env = {key: value for key, value in os.environ.items() if not key.startswith("HF_")}
        env |= {
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "HF_HOME": str(tmp_path),
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "NO_PROXY": "127.0.0.1",
        }
        command = [sys.executable, "-c", FETCH, checksum]
        return subprocess.run(command, env=env | more, capture_output=True, text=True, timeout=120)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.sent, server.fetch, server.content = [], fetch, content
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_a_broken_download_and_a_damaged_copy_mend_themselves(hub, tmp_path):
    hub.sent = [hub.content[:1000]]
    path = tmp_path / hub.fetch().stdout.strip()
    assert path.read_bytes() == hub.content
    path.resolve().chmod(0o644)
    path.resolve().write_bytes(b"damaged")
    assert "damaged" in hub.fetch().stderr
    assert path.read_bytes() == hub.content


def test_a_wrong_file_is_never_used(hub):
    hub.sent = [hub.content[::-1]] * 2
    assert "does not match its checksum" in hub.fetch().stderr


def test_offline_the_message_says_what_to_do(hub):
    result = hub.fetch(HF_HUB_OFFLINE="1")
    assert "--set encoder.base_folder=FOLDER" in result.stderr
    assert "Traceback" not in result.stderr


def test_a_damaged_cache_is_built_again(tiny_pipeline, own_cache):
    text = "It shakes when trucks pass."
    expected = discas.load(tiny_pipeline).document(text).edus
    [graph] = own_cache.glob("*/encoder.onnx")
    whole = graph.read_bytes()
    graph.write_bytes(whole[:9000] + bytes(100) + whole[9100:])
    assert discas.load(tiny_pipeline).document(text).edus == expected
    assert graph.read_bytes() == whole


def test_a_prepared_machine_needs_no_base_files(tiny_pipeline, own_cache, tmp_path):
    discas.load(tiny_pipeline)
    parser = discas.load(tiny_pipeline, overrides=[f"encoder.base_folder={tmp_path / 'gone'}"])
    assert parser.document("It shakes.").edus


def test_a_folder_with_another_encoder_is_refused(tiny_pipeline, tiny_base, own_cache, tmp_path):
    other = shutil.copytree(tiny_base, tmp_path / "other")
    (other / "model.safetensors").write_bytes(b"other weights")
    with pytest.raises(ConfigurationError, match=r"model.safetensors: .*SHA-256"):
        discas.load(tiny_pipeline, overrides=[f"encoder.base_folder={other}"])
