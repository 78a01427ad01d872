import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.support.reading import bundle, note
from wikigate import Wiki
from wikigate.errors import ServiceError, UsageError

# Imported before a test moves the cache folder, so that a downloaded model is found.
hub = pytest.importorskip("huggingface_hub.file_download", reason="needs the semantic extra")

PAGES = {
    "car.md": note("The automobile needs new tyres.", title="Garage"),
    "dog.md": note("The puppy chews shoes.", title="Pets", type="Guide"),
}
MEANINGS = [("automobile", "vehicle"), ("puppy", "dog")]


@pytest.fixture
def embedded(monkeypatch):
    """The texts that an embeddings endpoint on loopback has been sent."""
    texts = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            texts.extend(body["input"])
            vectors = [
                [sum(map(text.count, words)) for words in MEANINGS] for text in body["input"]
            ]
            data = [{"embedding": vector} for vector in vectors if body["model"] == "tiny"]
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps({"data": data}).encode())

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{server.server_port}/v1")
        monkeypatch.setenv("WIKIGATE_EMBEDDINGS", "endpoint:tiny")
        yield texts
        server.shutdown()


def found(wiki, query, **options):
    return [hit.path for hit in wiki.search(query, **options)]


def test_meaning_and_words_both_count_and_only_new_text_is_embedded(tmp_path, embedded):
    wiki = Wiki.open(bundle(tmp_path, PAGES))
    assert found(wiki, "vehicle") == ["car.md"] and found(wiki, "shoes") == ["dog.md"]
    assert found(wiki, "vehicle", types=["Guide"]) == []
    embedded.clear()
    (tmp_path / "car.md").rename(tmp_path / "moved.md")
    bundle(tmp_path, {"dog.md": note("The puppy sleeps.", title="Pets")})
    assert found(wiki, "vehicle") == ["moved.md"]
    assert embedded == ["vehicle", "Pets:  The puppy sleeps."]
    with pytest.raises(ServiceError, match="one vector per text"):
        wiki.search("vehicle", embeddings="endpoint:other")


def test_a_local_model_finds_a_page_that_shares_no_word(tmp_path):
    wiki = Wiki.open(bundle(tmp_path, PAGES))
    with pytest.raises(UsageError, match="has no onnx/model"):
        wiki.search("dog", embeddings=str(tmp_path))
    if not isinstance(hub.try_to_load_from_cache("Xenova/all-MiniLM-L6-v2", "tokenizer.json"), str):
        pytest.skip("needs the model: run `wikigate search --semantic` once")
    assert found(wiki, "vehicle repair") == []
    assert found(wiki, "vehicle repair", embeddings="local")[0] == "car.md"
