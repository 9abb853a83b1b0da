"""The OpenAPI description of the server's own routes. INCEpTION describes /predict and /train."""

from collections.abc import Iterable
from typing import Any, Final

from discas.core.json_form import Json
from discas.core.version import __version__
from discas.extracts.pairs import KIND_NAMES
from discas.server.bodies import EXTENSIONS, MULTIPART
from discas.server.operations import OPERATIONS, Query

_STRING: Final = {"type": "string"}
_COUNT: Final = {"type": "integer", "minimum": 0}
_CONFIDENCE: Final = {"type": ["number", "null"], "minimum": 0, "maximum": 1}
_FILE: Final = {"type": "string", "format": "binary"}
_BINARY_TYPES: Final = [
    kind for kind, name in EXTENSIONS.items() if name in ("docx", "odt", "pdf", "xlsx", "zip")
]
# No schema says which strings are valid subtitles, tables or TEI, so these are described in words.
_BODIES: Final = (
    "A text, or a file in any format that discas reads. A file may also come in a multipart form, "
    "or as one of these types: "
    + ", ".join(kind for kind in EXTENSIONS if kind not in (*_BINARY_TYPES, "application/json"))
)


def _object(required: Json, **optional: Any) -> Json:
    return {"type": "object", "properties": required | optional, "required": list(required)}


def _array(items: Json) -> Json:
    return {"type": "array", "items": items}


def _nullable(schema: Json) -> Json:
    return {"anyOf": [schema, {"type": "null"}]}


def _named(name: str) -> Json:
    return {"$ref": f"#/components/schemas/{name}"}


_PLACE: Final = {"begin": _COUNT, "end": _COUNT}
_SPANS: Final = _array(_array(_COUNT) | {"minItems": 2, "maxItems": 2})
_METADATA: Final = {
    "type": "object",
    "additionalProperties": {"type": ["string", "number", "boolean"]},
}
_ABOUT: Final = {"metadata": _METADATA, "notices": _array(_STRING)}
_PART: Final = _nullable(_object({"spans": _SPANS, "text": _STRING}))
_SCHEMAS: Final = {
    "Text": _object(
        {"text": _STRING},
        id={"type": ["string", "integer", "null"]},
        metadata={"description": "Its strings, numbers and booleans come back with the answer."},
    ),
    "Analyse": _object(
        {"format_version": _COUNT, "id": _STRING, "language": _STRING, "text": _STRING},
        analysis=_object({"discas": _STRING, "pipeline": _STRING, "fingerprint": _STRING}),
        structure=_array(_object(_PLACE | {"kind": _STRING})),
        sentences=_array(_object(_PLACE)),
        tokens=_array(_object(_PLACE)),
        edus=_array(_object(_PLACE | {"parent": _nullable(_COUNT), "spans": _SPANS})),
        relations=_array(
            _object(
                {"type": _STRING, "senses": _array(_STRING)},
                confidence=_CONFIDENCE,
                **dict.fromkeys(("connective", "arg1", "arg2"), _PART),
            )
        ),
        tree=_array(
            _object(
                _PLACE | {"parent": _nullable(_COUNT), "nuclearity": _STRING},
                relation=_nullable(_STRING),
            )
        ),
        links=_array(_object({"head": _COUNT, "dependent": _COUNT}, relation=_nullable(_STRING))),
        **_ABOUT,
    ),
    "Summary": _object({"id": _STRING, "summary": _STRING}, **_ABOUT),
    "Chunks": _object(
        {
            "id": _STRING,
            "chunks": _array(_object(_PLACE | {"text": _STRING, "headings": _array(_STRING)})),
        },
        **_ABOUT,
    ),
    "Excerpt": _object(_PLACE | {"text": _STRING, "spans": _SPANS}),
    "Pairs": _object(
        {
            "id": _STRING,
            "pairs": _array(
                _object(
                    dict.fromkeys(("kind", "connective", "type", "sense"), _STRING),
                    confidence=_CONFIDENCE,
                    **{role: _named("Excerpt") for role in sorted(KIND_NAMES)},
                )
            ),
        },
        **_ABOUT,
    ),
    "Failure": _object({"id": _STRING, "error": _STRING}),
    "Error": _object({"error": _STRING}),
    "Health": _object({"status": {"enum": ["ok", "broken"]}, "requests": _COUNT}),
    "Version": _object(
        {"discas": _STRING, "pipeline": _STRING, "language": _STRING, "workers": _COUNT},
        fingerprint=_nullable(_STRING),
        stages=_array(_STRING),
        suggests={"type": "object", "additionalProperties": _array(_STRING)},
    ),
}
_NOT_ALLOWED: Final = {
    "401": "The token is missing or wrong.",
    "403": "The request comes from a web page, or names another host.",
}
_REFUSALS: Final = {
    "400": "A parameter is wrong, or the body cannot be read.",
    "408": "The body stopped coming.",
    "413": "The body or its text is past a limit.",
    "415": "The body is of a type that is not read.",
    "422": "The pipeline cannot analyse the document.",
    "500": "A stage or a worker failed.",
    "503": "The queue is full, or the server is stopping.",
}


def _response(description: str, schema: Json) -> Json:
    return {"description": description, "content": {"application/json": {"schema": schema}}}


def _refusals(causes: dict[str, str]) -> Json:
    responses = {status: _response(cause, _named("Error")) for status, cause in causes.items()}
    if "503" in responses:
        wait = {"description": "The seconds to wait.", "schema": {"type": "integer"}}
        responses["503"]["headers"] = {"Retry-After": wait}
    return responses


def _parameters(query: type[Query]) -> Iterable[Json]:
    for name, schema in query.model_json_schema()["properties"].items():
        described = {"name": name, "in": "query", "description": schema.pop("description")}
        if schema.get("default") in (None, "", []):
            schema.pop("default", None)
        yield described | {"schema": schema, "explode": False}


def _operation(name: str, is_batch: bool) -> Json:
    query, text = OPERATIONS[name], _named("Text")
    answer = _named(query.__name__)
    if is_batch:
        each = {"anyOf": [answer, _named("Failure")]}
        answer = _object({"documents": _array(each), "notices": _array(_STRING)})
    one = _array({"anyOf": [_STRING, text]}) | {"minItems": 1, "maxItems": 1}
    bodies: Json = {
        "text/plain": _STRING,
        "application/json": {"anyOf": [text, one]},
    }
    if is_batch:
        other = {"description": "Any other item gets a Failure in its place."}
        bodies["application/json"] = {"anyOf": [_array({"anyOf": [_STRING, text, other]}), text]}
        files = _object({"file": _array(_FILE) | {"minItems": 1}})
        bodies[MULTIPART] = files | {"additionalProperties": False}
    about = query.__doc__ or ""
    return {
        "operationId": f"batch_{name}" if is_batch else name,
        "summary": f"For each document of a batch: {about[0].lower()}{about[1:]}"
        if is_batch
        else about,
        "parameters": list(_parameters(query)),
        "requestBody": {
            "description": _BODIES,
            "content": {kind: {} for kind in _BINARY_TYPES}
            | {kind: {"schema": schema} for kind, schema in bodies.items()},
        },
        "responses": {"200": _response("Done.", answer), **_refusals(_NOT_ALLOWED | _REFUSALS)},
    }


def description(operations: Iterable[str], has_token: bool) -> Json:
    """`operations` are those that the pipeline can answer."""
    health = {"200": "The server is up.", "503": "A worker cannot be started again."}
    paths: Json = {
        "/health": {
            "get": {
                "operationId": "health",
                "summary": "Whether the server is up, and how many requests it has.",
                "security": [],
                "responses": {s: _response(text, _named("Health")) for s, text in health.items()}
                | _refusals({"403": _NOT_ALLOWED["403"]}),
            }
        },
        "/version": {
            "get": {
                "operationId": "version",
                "summary": "The version of discas, and the pipeline.",
                "responses": {"200": _response("Done.", _named("Version"))}
                | _refusals(_NOT_ALLOWED),
            }
        },
    }
    for name in operations:
        paths[f"/{name}"] = {"post": _operation(name, is_batch=False)}
        paths[f"/batch/{name}"] = {"post": _operation(name, is_batch=True)}
    schemes = {"securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}}
    return {
        "openapi": "3.1.0",
        "info": {"title": "discas", "version": __version__},
        "paths": paths,
        "components": {"schemas": _SCHEMAS, **(schemes if has_token else {})},
        "security": [{"token": []}] if has_token else [],
    }
