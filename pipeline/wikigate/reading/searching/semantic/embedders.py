"""Turns texts into unit vectors, with a local ONNX model or an embeddings endpoint."""

import os
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from wikigate.errors import ServiceError, UsageError

Vectors = NDArray[np.float32]
DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
ENDPOINT = "endpoint:"
_MOST_TOKENS = 256
_MOST_UNKNOWN = 0.2


class Embedder(Protocol):
    identity: str

    def embed(self, texts: Sequence[str]) -> Vectors: ...


def embedder(name: str) -> Embedder:
    """`local`, a Hugging Face repository, a folder, or `endpoint:MODEL`."""
    if name.startswith(ENDPOINT):
        return _Endpoint(name.removeprefix(ENDPOINT))
    return _local(DEFAULT_MODEL if name == "local" else name)


def _unit(vectors: Vectors) -> Vectors:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-9), np.float32)


class _Endpoint:
    def __init__(self, name: str) -> None:
        from wikigate.planning.model import Model

        self._model = Model.named(name)
        self.identity = f"{self._model.endpoint} {name}"

    def embed(self, texts: Sequence[str]) -> Vectors:
        return _unit(np.array(self._model.embed(list(texts)), np.float32))


class _Onnx:
    def __init__(self, name: str) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        weights, vocabulary = _file(name, "onnx/model.onnx"), _file(name, "tokenizer.json")
        self.identity = f"{weights.resolve()} {weights.stat().st_size}"
        try:
            tokenizer = Tokenizer.from_file(str(vocabulary))
            self._session = onnxruntime.InferenceSession(
                weights, providers=["CPUExecutionProvider"]
            )
        except Exception as error:  # Neither library has a class for its errors.
            raise UsageError(f"{name} is not a usable ONNX model: {error}") from None
        tokenizer.padding, tokenizer.truncation = None, Truncation(_MOST_TOKENS)
        self._tokenizer = tokenizer.compile()
        self._unknown = self._tokenizer.token_to_id("[UNK]")

    def embed(self, texts: Sequence[str]) -> Vectors:
        return _unit(np.stack([self._embed(text) for text in texts]))

    def _embed(self, text: str) -> Vectors:
        # One at a time: on a CPU, padding a batch costs more than batching saves.
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        given = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        inputs = {wanted.name: given[wanted.name] for wanted in self._session.get_inputs()}
        vector: Vectors = self._session.run(None, inputs)[0][0].mean(axis=0)
        # Text in a script that the model cannot read is like no other, not like all of its kind.
        is_readable = np.mean(ids == self._unknown) <= _MOST_UNKNOWN
        return vector if is_readable else np.zeros_like(vector)


_local = lru_cache(maxsize=2)(_Onnx)


def _file(model: str, name: str) -> Path:
    if Path(model).is_dir():
        for path in (Path(model, name), Path(model, Path(name).name)):
            if path.is_file():
                return path
        raise UsageError(f"{model} has no {name}. Name the folder of an ONNX embedding model.")
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        cached = try_to_load_from_cache(model, name)
        return Path(cached if isinstance(cached, str) else hf_hub_download(model, name))
    except Exception as error:  # Its own classes, and those of its HTTP client.
        raise ServiceError(
            f"Could not get {name} of {model} from Hugging Face ({type(error).__name__}). "
            "Check the name and the network, or set WIKIGATE_EMBEDDINGS to a model's folder."
        ) from None
