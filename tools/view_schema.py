"""Prints the JSON Schema of what the pages are sent, from which their types are generated."""

import json
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

from tableumpire.rules.engine.offers import UnitVerdict
from tableumpire.web.view import View


class Sent(BaseModel):
    view: View
    unit_verdict: UnitVerdict


class _ForTypeScript(GenerateJsonSchema):
    def field_is_required(self, field: Any, total: bool) -> bool:
        """A field with a default is sent too."""
        return True

    def field_title_should_be_set(self, schema: Any) -> bool:
        """Each title would become a type of its own."""
        return False

    def tuple_schema(self, schema: Any) -> JsonSchemaValue:
        """json-schema-to-typescript knows tuples only in their older form."""
        written = super().tuple_schema(schema)
        if "prefixItems" in written:
            written["items"] = written.pop("prefixItems")
        return written


if __name__ == "__main__":
    print(json.dumps(Sent.model_json_schema(mode="serialization", schema_generator=_ForTypeScript)))
