"""The units that a request is answered in. Any route takes `?units=cm`."""

from typing import Any

from flask import request
from flask.json.provider import DefaultJSONProvider
from pydantic import BaseModel

from tableumpire.board.wording import CENTIMETRES, INCHES, Message, Units, worded


def units() -> Units:
    return CENTIMETRES if request.args.get("units") == "cm" else INCHES


class WordedJSON(DefaultJSONProvider):
    """A route may leave messages and records in what it returns. They are worded here, last."""

    @staticmethod
    def default(value: Any) -> Any:
        if isinstance(value, Message):
            return worded(value, units())
        if isinstance(value, BaseModel):
            return value.model_dump(mode="json", context=units())
        return DefaultJSONProvider.default(value)
