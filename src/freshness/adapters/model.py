"""The fields of the adapters that are pydantic models, as LangChain's and LlamaIndex's are."""

from typing import Annotated, Any, Self

from pydantic import BaseModel, PlainSerializer, PlainValidator, model_validator

from freshness.adapters import check_fields, setting_from
from freshness.policy import Policy, Setting
from freshness.values.dates import Moment


class AdapterModel(BaseModel):
    decay: Annotated[
        Setting,
        PlainValidator(setting_from),
        PlainSerializer(lambda setting: setting.to_dict(), return_type=dict),
    ]
    date: str | list[str] | None = None
    date_format: str | None = None
    age: str | None = None
    evergreen: str | None = None
    document: str | None = None
    score_kind: str = "similarity"
    check_order: bool = True
    now: Moment | None = None

    @model_validator(mode="before")
    @classmethod
    def _refuse_parts_of_a_policy(cls, given: Any) -> Any:
        """The frameworks ignore a keyword that they do not know."""
        for name in Policy.__match_args__[1:]:
            if isinstance(given, dict) and name in given:
                raise ValueError(f"{name} is part of a policy: pass decay=Policy(..., {name}=...)")
        return given

    @model_validator(mode="after")
    def _check_fields(self) -> Self:
        check_fields(self)
        return self
