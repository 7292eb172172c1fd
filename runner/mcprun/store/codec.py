"""Events to and from the JSON in which they are stored."""

from typing import Annotated

from pydantic import Field, TypeAdapter

from mcprun.events import Event

_EVENT: TypeAdapter[Event] = TypeAdapter(Annotated[Event, Field(discriminator="type")])


def encode(event: Event) -> str:
    return _EVENT.dump_json(event).decode()


def decode(data: str) -> Event:
    return _EVENT.validate_json(data)
