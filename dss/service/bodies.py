"""Request bodies to validated models: within a limit, and never by way of the disk."""

import asyncio
import contextlib
import json
from collections.abc import AsyncGenerator, AsyncIterator, Iterable
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from starlette.exceptions import HTTPException
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import Request

from dss import InputError

JSON, FORM = "application/json", "multipart/form-data"
JSON_BYTES = 2_000_000
ARRIVAL_SECONDS = 120

Model = TypeVar("Model", bound=BaseModel)


def is_form(request: Request) -> bool:
    return _media_type(request) == FORM


async def read_json(request: Request, model: type[Model]) -> Model:
    _expect(request, JSON)
    async with _in_time():
        body = b"".join([chunk async for chunk in _chunks(request, JSON_BYTES)])
    try:
        # Decimals stay as they were typed until a field wants a number: tooth 4.10 is not 4.1.
        tree = json.loads(body, object_pairs_hook=_once_each, parse_float=str, parse_constant=str)
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        where = f" (line {error.lineno}: {error.msg})" if isinstance(error, json.JSONDecodeError) else ""
        raise HTTPException(400, f"the body is not JSON{where}") from None
    return _validated(tree, model)


async def read_form(request: Request, model: type[Model], limit: int) -> Model:
    """A part may be sent as a file or as a field. An empty field counts as not sent."""
    _expect(request, FORM)
    parser = MultiPartParser(request.headers, _chunks(request, limit), max_files=16, max_fields=16)
    parser.spool_max_size = limit + 1  # so that no upload spills into a temporary file
    try:
        async with _in_time():
            form = await parser.parse()
    except MultiPartException as error:
        raise HTTPException(400, f"the body is not a multipart form: {error.message}") from None
    parts = [(name, part if isinstance(part, str) else await part.read()) for name, part in form.multi_items()]
    await form.close()
    return _validated(_once_each((name, part) for name, part in parts if part != ""), model)


def described(**models: type[BaseModel]) -> dict[str, Any]:
    """The OpenAPI of a body that is read here: `described(json=Model, form=Model)`."""
    content = {{"json": JSON, "form": FORM}[kind]: {"schema": _inlined(model)} for kind, model in models.items()}
    return {"requestBody": {"required": True, "content": content}}


def in_words(errors: Iterable[Any]) -> str:
    """Pydantic's errors, without the values that they would echo."""
    return "\n".join(f"{'.'.join(map(str, error['loc'])) or 'the body'}: {error['msg']}" for error in errors)


def _inlined(model: type[BaseModel]) -> Any:
    schema = model.model_json_schema()
    definitions = schema.pop("$defs", {})

    def resolved(node: Any) -> Any:
        if isinstance(node, dict):
            node = definitions[node["$ref"].rpartition("/")[2]] if "$ref" in node else node
            return {name: resolved(child) for name, child in node.items() if name != "discriminator"}
        return list(map(resolved, node)) if isinstance(node, list) else node

    return resolved(schema)


def _media_type(request: Request) -> str:
    return request.headers.get("content-type", "").partition(";")[0].strip().lower()


def _expect(request: Request, media_type: str) -> None:
    if _media_type(request) != media_type:
        raise HTTPException(415, f"send the body with 'Content-Type: {media_type}'")


@contextlib.asynccontextmanager
async def _in_time() -> AsyncIterator[None]:
    try:
        async with asyncio.timeout(ARRIVAL_SECONDS):
            yield
    except TimeoutError:
        raise HTTPException(408, f"the body did not arrive within {ARRIVAL_SECONDS} seconds") from None


async def _chunks(request: Request, limit: int) -> AsyncGenerator[bytes, None]:
    too_large = HTTPException(413, f"the request is larger than the limit of {limit / 1e6:g} MB")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    async for chunk in request.stream():
        if (limit := limit - len(chunk)) < 0:
            raise too_large
        yield chunk


def _once_each(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    found = {}
    for name, value in pairs:
        if name in found:
            raise InputError(f"'{name[:60]}' is given twice; keep one")
        found[name] = value
    return found


def _validated(tree: Any, model: type[Model]) -> Model:
    try:
        return model.model_validate(tree)
    except ValidationError as error:
        raise InputError(in_words(error.errors()[:10])) from None
