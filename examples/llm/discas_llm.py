"""An example plug-in: a language model chooses the sense of each relation.

THE TEXT OF EVERY RELATION IS SENT TO THE ENDPOINT THAT YOU NAME IN `url`.
"""

import hashlib
import json
import logging
import sqlite3
from contextlib import closing, suppress
from email.utils import parsedate_to_datetime
from pathlib import Path
from time import time
from typing import Any

import httpx
import tenacity
from platformdirs import user_cache_path
from pydantic import Field, HttpUrl, field_validator

from discas import Annotator, DiscasError, Document, Parameters, Relation, Secret

# The label that the model gives, its PDTB-3 sense, and what the model is told about it.
LABELS = {
    "meanwhile": ("Temporal.Synchronous", "A and B happen at the same time"),
    "later": ("Temporal.Asynchronous.Precedence", "B happens after A"),
    "earlier": ("Temporal.Asynchronous.Succession", "B happens before A"),
    "reason": ("Contingency.Cause.Reason", "B is the cause of A"),
    "result": ("Contingency.Cause.Result", "B is the effect of A"),
    "condition": ("Contingency.Condition.Arg2-as-cond", "A holds if B does"),
    "consequence": ("Contingency.Condition.Arg1-as-cond", "B holds if A does"),
    "unless": ("Contingency.Negative-condition.Arg2-as-negCond", "A holds unless B does"),
    "otherwise": ("Contingency.Negative-condition.Arg1-as-negCond", "B holds unless A does"),
    "goal": ("Contingency.Purpose.Arg2-as-goal", "A is done in order to achieve B"),
    "means": ("Contingency.Purpose.Arg1-as-goal", "B is done in order to achieve A"),
    "although": ("Comparison.Concession.Arg1-as-denier", "A holds in spite of B"),
    "nevertheless": ("Comparison.Concession.Arg2-as-denier", "B holds in spite of A"),
    "contrast": ("Comparison.Contrast", "A and B differ"),
    "similarity": ("Comparison.Similarity", "A and B are alike"),
    "addition": ("Expansion.Conjunction", "B adds another fact to A"),
    "alternative": ("Expansion.Disjunction", "A or B holds"),
    "restatement": ("Expansion.Equivalence", "B says A in other words"),
    "exception": ("Expansion.Exception.Arg2-as-excpt", "B is an exception to A"),
    "example": ("Expansion.Instantiation.Arg2-as-instance", "B is an example of A"),
    "detail": ("Expansion.Level-of-detail.Arg2-as-detail", "B tells A in more detail"),
    "summary": ("Expansion.Level-of-detail.Arg1-as-detail", "B sums up A"),
    "manner": ("Expansion.Manner.Arg2-as-manner", "B says how A is done"),
    "instead": ("Expansion.Substitution.Arg2-as-subst", "B holds instead of A"),
    "rather": ("Expansion.Substitution.Arg1-as-subst", "A holds rather than B"),
}
INSTRUCTIONS = "\n".join(
    [
        "You label discourse relations. You get a passage A, a passage B, and the connective that "
        'introduces B, if there is one. Answer {"label": LABEL}, with one of these labels:',
        *(f"{label}: {meaning}" for label, (_, meaning) in LABELS.items()),
    ]
)
ANSWER_SCHEMA = {
    "type": "object",
    "properties": {"label": {"type": "string", "enum": list(LABELS)}},
    "required": ["label"],
    "additionalProperties": False,
}
OWN_SENSE = ("EntRel", "Hypophora", "NoRel")
WORTH_RETRYING = (408, 429, 500, 502, 503, 504)
# Changing such a parameter does not make stored analyses stale.
NO_EFFECT: Any = {"json_schema_extra": {"affects_analysis": False}}


class LlmParameters(Parameters):
    url: str = Field(description="The endpoint, up to /v1. Your texts are sent there.")
    model_name: str = Field(description="The model's name at that endpoint.")
    key: Secret | None = Field(None, description="The endpoint's key, if it needs one.")
    timeout: float = Field(60, gt=0, description="Seconds to wait for an answer.", **NO_EFFECT)
    retries: int = Field(4, ge=0, description="Further tries after a fault.", **NO_EFFECT)
    longest_wait: float = Field(
        300, ge=0, description="Fail if Retry-After asks for more seconds.", **NO_EFFECT
    )
    cache: Path | None = Field(None, description="The folder of stored answers.", **NO_EFFECT)

    @field_validator("url")
    @classmethod
    def _holds_no_secret(cls, url: str) -> str:
        parts = HttpUrl(url)
        if parts.username or parts.password or parts.query:
            raise ValueError("a URL is printed and stored, so give the key in `key` instead")
        return url.rstrip("/").removesuffix("/chat/completions")


class PassingFault(DiscasError):
    """A fault that another try may not meet."""

    def __init__(self, cause: str, wait: float | None = None) -> None:
        super().__init__(cause)
        self.wait = wait


def seconds_to_wait(retry_after: str) -> float | None:
    """The header holds seconds or a date."""
    with suppress(ValueError):
        return max(0, float(retry_after))
    with suppress(ValueError):
        return max(0, parsedate_to_datetime(retry_after).timestamp() - time())
    return None


def pause(state: Any) -> float:
    asked = state.outcome.exception().wait
    return tenacity.wait_random_exponential(max=30)(state) if asked is None else asked


class Endpoint:
    def __init__(self, parameters: LlmParameters) -> None:
        self.parameters, self.url = parameters, f"{parameters.url}/chat/completions"
        key = parameters.key and parameters.key.get_secret_value().strip()
        # Redirects are not followed, and what is meant for this machine goes through no proxy.
        self.client = httpx.Client(
            headers={"Authorization": f"Bearer {key}"} if key else {},
            timeout=parameters.timeout,
            trust_env=httpx.URL(self.url).host not in ("localhost", "127.0.0.1", "::1"),
        )

    def label(self, request: dict[str, Any]) -> str:
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(PassingFault),
            stop=tenacity.stop_after_attempt(1 + self.parameters.retries),
            wait=pause,
            reraise=True,
        )
        response = retrying(self.post, request)
        with suppress(ValueError, LookupError, TypeError):
            label = json.loads(response.json()["choices"][0]["message"]["content"])["label"]
            if label in LABELS:
                return str(label)
        raise DiscasError(
            f"{self.url} gave none of the labels. It must support `response_format` with a JSON "
            f"schema. Its answer was: {self.quoted(response)}"
        )

    def post(self, request: dict[str, Any]) -> httpx.Response:
        try:
            response = self.client.post(self.url, json=request)
        except httpx.TimeoutException:
            seconds = self.parameters.timeout
            raise PassingFault(f"{self.url} did not answer within {seconds:g} seconds.") from None
        except httpx.RequestError as error:
            raise PassingFault(f"{self.url} cannot be reached ({type(error).__name__}).") from None
        if response.is_success:
            return response
        cause = f"{self.url} answered {response.status_code}: {self.quoted(response)}"
        if response.status_code not in WORTH_RETRYING:
            raise DiscasError(cause)
        wait = seconds_to_wait(response.headers.get("Retry-After", ""))
        if wait and wait > self.parameters.longest_wait:
            raise DiscasError(f"{cause} It asks for a wait of {wait:.0f} seconds.")
        raise PassingFault(cause, wait)

    def quoted(self, response: httpx.Response) -> str:
        # Some endpoints repeat the key. Once cut short, it could no longer be found and masked.
        key = self.client.headers.get("Authorization", "").removeprefix("Bearer ")
        return repr((response.text.replace(key, "***") if key else response.text)[:300])


class Cache:
    """Labels by the hash of their request. It holds no text, and workers can share it."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.path = folder / "labels.sqlite"
        self.run("CREATE TABLE IF NOT EXISTS labels (request TEXT PRIMARY KEY, label TEXT)")

    def run(self, statement: str, *values: str) -> Any:
        try:
            with closing(sqlite3.connect(self.path, timeout=60)) as database, database:
                return database.execute(statement, values).fetchone()
        except sqlite3.Error as error:
            raise DiscasError(f"{self.path}: {error}. Delete it, or set `cache`.") from None

    def label(self, endpoint: Endpoint, request: dict[str, Any]) -> str:
        digest = hashlib.sha256(json.dumps([endpoint.url, request]).encode()).hexdigest()
        lookup = "SELECT label FROM labels WHERE request = ?", digest
        if not self.run(*lookup):
            self.run("INSERT OR IGNORE INTO labels VALUES (?, ?)", digest, endpoint.label(request))
        return str(self.run(*lookup)[0])


def words(document: Document, indices: tuple[int, ...]) -> str:
    """The text of some tokens, with … in each gap."""
    starts = [index for index in indices if index - 1 not in indices]
    stops = [index + 1 for index in indices if index + 1 not in indices]
    return " … ".join(map(document.covered_text, starts, stops))


class LlmSenses(Annotator[LlmParameters]):
    """Asks a language model for each sense. It sends the relations' text to `url`."""

    Parameters = LlmParameters
    requires = frozenset({"Token", "Connective", "Arg1", "Arg2"})
    provides = frozenset({"Relation:sense"})

    def load(self) -> None:
        self.endpoint = Endpoint(self.parameters)
        self.cache = Cache(self.parameters.cache or user_cache_path("discas-llm"))
        logging.getLogger("discas").warning(
            "Your texts are sent to %s: the connective and both arguments of every relation.",
            self.parameters.url,
        )

    def process(self, document: Document) -> None:
        document.relations = [
            relation._replace(senses=relation.senses or (self.sense(document, relation),))
            for relation in document.relations
        ]

    def sense(self, document: Document, relation: Relation) -> str:
        if relation.type in OWN_SENSE:
            return relation.type
        parts = {"A": relation.arg1, "Connective": relation.connective, "B": relation.arg2}
        question = (f"{name}: {words(document, part) or '(none)'}" for name, part in parts.items())
        request = {
            "model": self.parameters.model_name,
            "messages": [
                {"role": "system", "content": INSTRUCTIONS},
                {"role": "user", "content": "\n".join(question)},
            ],
            "temperature": 0,
            "max_tokens": 40,
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "sense", "strict": True, "schema": ANSWER_SCHEMA},
            },
        }
        return LABELS[self.cache.label(self.endpoint, request)][0]
