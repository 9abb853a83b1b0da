"""Fetching and caching the encoder, against a stand-in for the model hub on loopback."""

import hashlib
import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from filelock import FileLock

import discas
from discas.core.errors import ConfigurationError

COMMIT = "a" * 40
FETCH = """
import sys
from discas.core.errors import DiscasError
from discas.neural.encoders.base_files import Base, fetch_base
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
            server.requests.append((self.path, self.headers["User-Agent"]))
            self.send_response(server.status)
            self.send_header("X-Repo-Commit", COMMIT)
            self.send_header("ETag", f'"{checksum}"')
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(server.sent.pop(0) if server.sent else content)

        def log_message(self, *arguments):
            pass

    def fetch(start="", **more):
        env = {key: value for key, value in os.environ.items() if not key.startswith("HF_")}
        env |= {
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "HF_HOME": str(tmp_path),
            "NO_PROXY": "127.0.0.1",
        }
        command = [sys.executable, "-c", start + FETCH, checksum]
        return subprocess.run(command, env=env | more, capture_output=True, text=True, timeout=120)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.sent, server.fetch, server.content = [], fetch, content
        server.status, server.requests = 200, []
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


SMALL_DISK = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000))"
NO_SOCKS = "import sys; sys.modules['socksio'] = None"


@pytest.mark.parametrize(
    ("status", "settings", "cause"),
    [
        (200, {"HF_HUB_OFFLINE": "1"}, "HF_HUB_OFFLINE is set"),
        (200, {"start": SMALL_DISK}, "there is no room in"),
        (200, {"HF_HUB_CACHE": __file__}, "cannot be written to"),
        (200, {"start": NO_SOCKS, "ALL_PROXY": "socks5://127.0.0.1:{port}"}, "SOCKS proxy"),
        (404, {}, "Check the name"),
        (418, {}, "status 418"),
    ],
)
def test_a_failed_download_gives_its_cause(hub, status, settings, cause):
    hub.status = status
    error = hub.fetch(**{k: v.format(port=hub.server_port) for k, v in settings.items()}).stderr
    assert cause in error and "--set encoder.base_folder=FOLDER" in error
    assert "Traceback" not in error and "Check the connection" not in error


def test_what_a_killed_download_left_is_removed_unless_it_is_under_way(hub, tmp_path):
    blobs = tmp_path / "hub/models--our--tiny/blobs"
    blobs.mkdir(parents=True)
    for name in ("dead.0123abcd.incomplete", "live.0123abcd.incomplete"):
        (blobs / name).write_bytes(b"half")
    with FileLock(tmp_path / "hub/.locks/models--our--tiny/live.lock"):
        assert hub.fetch().returncode == 0
    assert [path.name for path in blobs.glob("*.incomplete")] == ["live.0123abcd.incomplete"]


@pytest.mark.parametrize("start", ["", "import huggingface_hub.constants"])
def test_a_download_tells_the_hub_nothing_more(hub, start):
    assert hub.fetch(start).returncode == 0
    assert {path.rpartition("/")[2] for path, _ in hub.requests} == {"model.safetensors"}
    assert not any("torch" in agent or "agent/" in agent for _, agent in hub.requests)


# Every Python process of the run loads this. ONNX Runtime's own sockets are out of an audit hook's
# sight, so the hook stops its import unless its telemetry is off.
WATCH = """
import os, sys

def watch(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.sendto"):
        sys.stderr.write(f"NETWORK {arguments}\\n")
        raise OSError("no network")
    if event == "import" and arguments[0] == "onnxruntime":
        assert os.environ.get("ORT_DISABLE_TELEMETRY") == "1"
        sys.stderr.write("onnxruntime is imported\\n")

sys.addaudithook(watch)
"""


@pytest.mark.parametrize("workers", ["1", "2"])
def test_a_run_with_a_warm_cache_opens_no_connection(tiny_pipeline, own_cache, tmp_path, workers):
    discas.load(tiny_pipeline)
    (tmp_path / "sitecustomize.py").write_text(WATCH)
    (home := tmp_path / "home").mkdir()
    env = {k: v for k, v in os.environ.items() if not k.startswith(("HF_", "ORT_", "XDG_"))}
    env |= {"HOME": str(home), "PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path])}
    command = [sys.executable, "-m", "discas", "run", tiny_pipeline, "-", "--workers", workers]
    run = subprocess.run(command, env=env, input="It shakes.", capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    assert "onnxruntime is imported" in run.stderr and "NETWORK" not in run.stderr
    assert list(home.iterdir()) == [], "no device id is stored"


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
