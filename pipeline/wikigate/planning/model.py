"""One question to a model over any OpenAI-compatible endpoint, answered in a given JSON shape."""

import json
import re
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from pydantic import ValidationError

from wikigate.contract.forms import explain
from wikigate.errors import ServiceError, UsageError, WikigateError
from wikigate.planning.endpoint import Endpoint
from wikigate.planning.meter import Meter, estimate_tokens
from wikigate.settings import setting
from wikigate.settings.credentials import concealed

OFFLINE = "offline"
ATTEMPTS = 3
# No tokenizer packs prose this tightly, so a lower count means that the prompt was cut.
_MOST_CHARACTERS_PER_TOKEN = 6
_REPLY_FRAME_TOKENS = 600
_TOO_LONG = re.compile(
    r"context.{0,20}(length|size|window)|too (long|many tokens)|token count.*exceeds", re.IGNORECASE
)
_THOUGHTS = re.compile(r"\A\s*<think>.*?</think>", re.DOTALL)
_FENCED = re.compile(r"```(?:json)?\s*(.*?)\s*```", re.DOTALL)

Answer = TypeVar("Answer")
Message = dict[str, str]


class BadReplyError(ServiceError):
    """The model was reached and paid, but gave nothing that may be written."""


class TooLongError(BadReplyError):
    """The prompt or the reply did not fit; a smaller question may."""


@dataclass(frozen=True)
class Model:
    name: str
    endpoint: Endpoint
    options: dict[str, Any]

    @classmethod
    def named(cls, name: str) -> "Model":
        endpoint = Endpoint.configured(name)
        try:
            options = dict(json.loads(setting("WIKIGATE_MODEL_OPTIONS") or "{}"))
        except (ValueError, TypeError):
            example = '{"temperature": 0}'
            raise UsageError(f"WIKIGATE_MODEL_OPTIONS must be JSON, such as {example}.") from None
        return cls(name, endpoint, options)

    def ask(
        self,
        instructions: str,
        question: str,
        schema: dict[str, Any],
        read: Callable[[Any], Answer],
        meter: Meter,
        reply_tokens: int = 0,
    ) -> Answer:
        """`read` raises ValueError for an invalid reply, which goes back with the error.

        `reply_tokens` is the most that a sound reply could take, if that is known.
        """
        cap = self._output_cap(reply_tokens or _REPLY_FRAME_TOKENS + 3 * estimate_tokens(question))
        opening = [
            {"role": "system", "content": instructions},
            {"role": "user", "content": concealed(question)},
        ]
        messages, problem, before = opening, "", meter.usage
        request = self.endpoint.url, self.name, self.options, opening, schema
        if meter.replies and (kept := meter.replies.recall(request)):
            with suppress(ValueError, LookupError, TypeError):
                answer = read(kept["reply"])
                meter.add(*kept["spent"])
                return answer
        for _ in range(ATTEMPTS):
            reply = self._complete(messages, schema, meter, cap)
            if not reply:
                messages, problem = opening, "it was empty"
                continue
            try:
                fenced = _FENCED.fullmatch(reply)
                answer = read(data := json.loads(fenced[1] if fenced else reply))
            except (ValueError, RecursionError) as error:
                problem = _problem_with(error)
            else:
                if meter.replies:
                    meter.replies.keep(request, {"reply": data, "spent": meter.spent_since(before)})
                return answer
            correction = f"That reply is invalid: {problem}. Send the whole JSON again, corrected."
            messages = [
                *opening,
                {"role": "assistant", "content": reply},
                {"role": "user", "content": correction},
            ]
        raise BadReplyError(
            f"{self.name} gave no usable reply in {ATTEMPTS} attempts: "
            f"{self.endpoint.quoted(problem)}. Try again, or choose another model with --model."
        )

    def _complete(
        self, messages: list[Message], schema: dict[str, Any], meter: Meter, cap: dict[str, int]
    ) -> str:
        sent = "".join(message["content"] for message in messages)
        meter.require(estimate_tokens(sent))
        started = time.monotonic()
        try:
            completion = self._request(messages, schema, cap)
        except UsageError as error:
            if not cap or "max_tokens" not in str(error):
                raise
            return self._complete(messages, schema, meter, cap={})
        choices, usage = getattr(completion, "choices", None), getattr(completion, "usage", None)
        if not choices or choices[0].message is None:
            raise ServiceError(
                f"The answer is not a chat completion: {self.endpoint.quoted(completion)}. "
                "Check OPENAI_BASE_URL, which usually ends in /v1, then try again."
            )
        message, reason = choices[0].message, choices[0].finish_reason
        # Some servers leave a reasoning model's thoughts in the content.
        content = concealed(message.content) if isinstance(message.content, str) else ""
        reply = _THOUGHTS.sub("", content).strip()
        read_tokens = getattr(usage, "prompt_tokens", 0) or estimate_tokens(sent)
        written_tokens = getattr(usage, "completion_tokens", 0) or estimate_tokens(reply)
        meter.add(read_tokens, written_tokens, time.monotonic() - started)
        if read_tokens * _MOST_CHARACTERS_PER_TOKEN < len(re.sub(r"(\W)\1+", r"\1", sent)):
            raise TooLongError(
                f"{self.name} read only {read_tokens:,} tokens of the prompt. "
                "Raise the server's context length (for Ollama, OLLAMA_CONTEXT_LENGTH)."
            )
        thoughts = getattr(message, "reasoning", None) or getattr(
            message, "reasoning_content", None
        )
        if reason == "length" and cap and (thoughts or "<think>" in content):
            return self._complete(messages, schema, meter, cap={})
        if reason == "length":
            raise TooLongError(
                f"The reply of {self.name} was cut off. Lower WIKIGATE_PART_TOKENS so that it is "
                "asked less at a time, or raise max_tokens in WIKIGATE_MODEL_OPTIONS."
            )
        if message.refusal or reason == "content_filter":
            why = self.endpoint.quoted(message.refusal or "a content filter stopped it")
            raise BadReplyError(f"{self.name} refused: {why}. Try another with --model.")
        return reply

    def _output_cap(self, tokens: int) -> dict[str, int]:
        """A small model can repeat itself for an hour, and a self-hosted server lets it."""
        is_chosen = not self.options.keys().isdisjoint({"max_tokens", "max_completion_tokens"})
        if is_chosen or self.endpoint.url.startswith("https:"):
            return {}
        return {"max_tokens": tokens}

    def _request(self, messages: Any, schema: dict[str, Any], cap: dict[str, int]) -> Any:
        shape: Any = {"name": schema["title"], "strict": True, "schema": schema}
        return self._sent(
            lambda: self.endpoint.client.chat.completions.create(
                model=self.name,
                messages=messages,
                response_format={"type": "json_schema", "json_schema": shape},
                extra_body=self.options | cap,
            )
        )

    def embed(self, texts: list[str]) -> list[list[float]]:
        create, texts = self.endpoint.client.embeddings.create, list(map(concealed, texts))
        reply = self._sent(lambda: create(model=self.name, input=texts, encoding_format="float"))
        items = getattr(reply, "data", None) or ()
        vectors = [getattr(item, "embedding", None) or [] for item in items]
        if len(vectors) != len(texts) or not vectors[0] or len(set(map(len, vectors))) > 1:
            raise ServiceError(f"{self.name} did not give one vector per text. Check its name.")
        return vectors

    def _sent(self, request: Callable[[], Answer]) -> Answer:
        import openai

        try:
            return request()
        except openai.APIStatusError as error:
            said = self.endpoint.quoted(f"{error.status_code} {error.response.text}")
            raise self._explained(error.status_code, said) from None
        except (openai.APIError, ValueError) as error:
            raise ServiceError(
                f"No answer from the model endpoint: {self.endpoint.quoted(error)} "
                "Check OPENAI_BASE_URL and the network, then try again."
            ) from None

    def _explained(self, status: int, message: str) -> WikigateError:
        if 300 <= status < 400:
            return UsageError(
                "The model endpoint redirects to another server, where its key may not go. "
                "Set OPENAI_BASE_URL to the endpoint's own address."
            )
        if status in (401, 403):
            return UsageError(
                f"The model endpoint refused the key ({status}). Check OPENAI_API_KEY."
            )
        if status == 404:
            return UsageError(
                f"The endpoint has no {self.name}. Check --model and OPENAI_BASE_URL."
            )
        if status in (400, 413) and _TOO_LONG.search(message):
            return TooLongError(
                f"The prompt is too long for {self.name}. Raise its context length."
            )
        if status in (400, 422):
            return UsageError(f"The endpoint rejected the request. Check the settings. {message}")
        return ServiceError(f"The model endpoint failed; try again later. {message}")


def _problem_with(error: Exception) -> str:
    if isinstance(error, ValidationError):
        return "; ".join(f"{'.'.join(map(str, keys))} {why}" for keys, why in explain(error))
    return f"it is not JSON ({error})" if isinstance(error, json.JSONDecodeError) else str(error)
