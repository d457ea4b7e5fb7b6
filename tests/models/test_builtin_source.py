import hashlib
import json
import threading
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import HfApi, constants, hf_hub_download

from core.models import builtin
from core.models.builtin import hub, source
from core.models.calls import ServiceUnusable

MODEL = b"GGUF" + bytes(5000)


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        files, body, status = self.server.files, b"", 200
        self.server.requests.append(self.path)
        if "/maker/model" not in self.path:
            status = 404
        elif self.path.startswith("/api/"):
            listing = {"id": "maker/model", "sha": "a" * 40, "siblings": [{"rfilename": f} for f in files]}
            body = json.dumps(listing).encode()
        elif self.server.failing and self.command == "GET":
            status = 403
        else:
            body = files[self.path.rpartition("/")[2]]
        self.send_response(status)
        if status == 404:
            self.send_header("X-Error-Code", "RepoNotFound")
        self.send_header("X-Repo-Commit", "a" * 40)
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    def do_HEAD(self):
        self.do_GET()

    def log_message(self, *_):
        pass


@pytest.fixture
def served(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files, server.requests, server.failing = {"m-Q4_0.gguf": MODEL}, [], False
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(hub, "HfApi", partial(HfApi, endpoint=address, token=False))
        monkeypatch.setattr(hub, "hf_hub_download", partial(hf_hub_download, endpoint=address, token=False))
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
        monkeypatch.setattr(source, "model_cache", lambda: tmp_path / "models")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def fetch(name):
    return source.model_file(name, lambda *_: None)


def test_the_first_download_is_announced_with_its_size(served):
    assert "6.2 GB" in builtin.download_notice(builtin.DEFAULT_MODEL)
    assert served.requests == []


def test_a_repository_is_downloaded_once_with_progress(served):
    served.files |= {"m-F16.gguf": b"GGUF large", "mmproj-Q4_0.gguf": b"GGUF vision"}
    progress = []
    assert source.model_file("maker/model", lambda *step: progress.append(step)).read_bytes() == MODEL
    assert progress[-1][1] == 1.0
    served.requests.clear()
    assert fetch("maker/model").read_bytes() == MODEL
    assert builtin.download_notice("maker/model") is None
    assert served.requests == []


def test_a_file_in_a_repository_can_be_named(served):
    served.files["m-F16.gguf"] = b"GGUF large"
    assert fetch("maker/model:m-F16.gguf").read_bytes() == b"GGUF large"


def test_a_failed_download_leaves_no_model_and_can_be_repeated(served):
    served.failing = True
    with pytest.raises(ServiceUnusable, match=r"could not be downloaded .*403"):
        fetch("maker/model")
    assert builtin.download_notice("maker/model")
    served.failing = False
    assert fetch("maker/model").read_bytes() == MODEL


def test_another_architecture_is_refused_before_its_weights_are_downloaded(served):
    served.files = {"config.json": b'{"model_type": "bert"}', "model.safetensors": b"weights"}
    with pytest.raises(ServiceUnusable, match="its architecture is bert"):
        fetch("maker/model")
    assert not any("safetensors" in path for path in served.requests)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("maker/other", "no public model named maker/other"),
        ("maker/model:typo.gguf", "it has m-Q4_0.gguf"),
        ("models/missing.gguf", "no model file at"),
        (__file__, "not a GGUF model file"),
    ],
    ids=["repository", "file in a repository", "missing file", "other file"],
)
def test_a_wrong_name_gets_its_cause(served, name, cause):
    with pytest.raises(ServiceUnusable, match=cause):
        fetch(name)
