"""Endpoints on loopback for the language-model plug-in: a mock, and llama.cpp."""

import json
import re
import socket
import subprocess
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Event, Thread

import httpx
from batch_support import wait_for

ROOT = Path(__file__).parents[1]
MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
STALL, HANG_UP = "stall", "hang up"


def completion(content):
    return 200, {}, json.dumps({"choices": [{"message": {"content": content}}]})


def pipeline_file(folder, url):
    """The one in the manual, with this endpoint."""
    page = (ROOT / "docs/language-model.md").read_text("utf-8")
    text = re.search(r"```yaml\n(.*?)```", page, re.S)[1]
    text = text.replace("examples/llm", str(ROOT / "examples/llm")).replace(" en\n", " fast-en\n")
    path = folder / "llm.yaml"
    path.write_text(re.sub(r"url: \S+", f"url: {url}\n    cache: cache", text))
    return str(path)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        mock = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        mock.requests.append((self.path, self.headers, body))
        reply = mock.replies.pop(0) if mock.replies else completion('{"label": "reason"}')
        if reply == STALL:
            mock.is_over.wait()
        elif reply != HANG_UP:
            status, headers, content = reply
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(content.encode())

    def log_message(self, *arguments):
        pass


@contextmanager
def mock_endpoint():
    """It gives its `replies` in turn, and after those the label `reason`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as mock:
        mock.url = f"http://127.0.0.1:{mock.server_port}/v1"
        mock.requests, mock.replies, mock.is_over = [], [], Event()
        Thread(target=mock.serve_forever, args=(0.01,)).start()
        try:
            yield mock
        finally:
            mock.is_over.set()
            mock.shutdown()


def write_gguf(path):
    """The model in llama.cpp's format. Its own converter is not packaged with the server."""
    import gguf
    from huggingface_hub import hf_hub_download
    from safetensors.torch import load_file

    files = "config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"
    [folder] = {Path(hf_hub_download(MODEL, name)).parent for name in files}
    config = json.loads((folder / "config.json").read_bytes())
    tokeniser = json.loads((folder / "tokenizer.json").read_bytes())
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    vocabulary = sorted(tokeniser["model"]["vocab"], key=tokeniser["model"]["vocab"].get)
    special = {token["content"] for token in tokeniser["added_tokens"]}
    kinds = gguf.TokenType
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(vocabulary)
    writer.add_token_types([kinds.CONTROL if t in special else kinds.NORMAL for t in vocabulary])
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, tensor in load_file(folder / "model.safetensors").items():
        array, kind = tensor.float().numpy(), None
        if count := heads.get(name.split(".")[-2]):
            # The two libraries pair the dimensions of the rotary embedding differently.
            array = array.reshape(count, 2, -1, array.shape[1]).swapaxes(1, 2).reshape(array.shape)
        if array.ndim == 2:
            kind = gguf.GGMLQuantizationType.Q8_0
            array = gguf.quantize(array, kind)
        writer.add_tensor(names.get_name(name, try_suffixes=(".weight",)), array, raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


@contextmanager
def llama_server(model, key):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    command = ["llama-server", "-m", model, "--host", "127.0.0.1", "--port", str(port)]
    command += ["--api-key", key, "--threads", "1", "--ctx-size", "2048", "--parallel", "1"]

    def is_ready():
        assert server.poll() is None
        with suppress(httpx.TransportError):
            return httpx.get(f"{url}/health", trust_env=False).is_success

    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as server:
        try:
            wait_for(is_ready)
            yield f"{url}/v1"
        finally:
            server.kill()
