"""A pydantic class as a JSON schema that OpenAI's strict mode and llama.cpp's grammars both accept."""

import re
from functools import lru_cache
from typing import Any

from pydantic import BaseModel

JsonSchema = dict[str, Any]


@lru_cache(maxsize=256)
def strict_schema(shape: type[BaseModel]) -> JsonSchema:
    schema = shape.model_json_schema()
    return _tighten(schema, schema.get("$defs", {}))


def schema_name(shape: type[BaseModel]) -> str:
    return re.sub(r"[^A-Za-z0-9_-]", "_", shape.__name__)[:64]


def _tighten(schema: JsonSchema, definitions: dict[str, JsonSchema]) -> JsonSchema:
    if "$ref" in schema:
        schema = definitions[schema["$ref"].rpartition("/")[2]] | schema
    tight = {key: value for key, value in schema.items() if key not in ("$defs", "$ref", "title", "default")}
    if "const" in tight:
        tight["enum"] = [tight.pop("const")]
    if "items" in tight:
        tight["items"] = _tighten(tight["items"], definitions)
    for key in tight.keys() & {"anyOf", "oneOf", "prefixItems"}:
        tight[key] = [_tighten(part, definitions) for part in tight[key]]
    if "properties" in tight:
        fields = {name: _tighten(part, definitions) for name, part in tight["properties"].items()}
        tight |= {"properties": fields, "required": list(fields), "additionalProperties": False}
    return tight
