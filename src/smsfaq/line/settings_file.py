"""Read a line's settings from a TOML file."""

import tomllib
from dataclasses import dataclass, fields
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model

from smsfaq.errors import InputError
from smsfaq.line.settings import LineSettings, Words

_MOST_BYTES = 1_000_000  # set by hand
_STRICT = ConfigDict(strict=True, extra="forbid")


class FaqFiles(BaseModel):
    """The `[faq]` table: what `smsfaq index` would be given, relative to the settings file."""

    model_config = _STRICT
    files: list[str] = Field(min_length=1)
    wordings: str | None = None
    urgent: str | None = None
    language: str | None = None


@dataclass(frozen=True, slots=True)
class LineFile:
    """What a settings file says."""

    settings: dict[str, Any]
    """Only the fields of `LineSettings` that the file sets."""
    faq: FaqFiles | None = None


def read_line_file(path: Path) -> LineFile:
    """Refuse an unknown name or a wrong value, since a slip may cost an emergency its reply."""
    with path.open("rb") as file:
        content = file.read(_MOST_BYTES + 1)
    if len(content) > _MOST_BYTES:
        raise InputError(f"{path} is over {_MOST_BYTES:,} bytes, too large for a line's settings.")
    try:
        table = tomllib.loads(content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8. Save it as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}.") from None
    model = _model()
    try:
        given = model.model_validate({name.replace("-", "_"): v for name, v in table.items()})
    except ValidationError as error:
        raise InputError(f"{path}: {_problem(error, list(model.model_fields))}") from None
    values = {name: getattr(given, name) for name in given.model_fields_set}
    faq = values.pop("faq", None)
    return LineFile({k: tuple(v) if isinstance(v, list) else v for k, v in values.items()}, faq)


def _model() -> type[BaseModel]:
    definitions: dict[str, Any] = {
        field.name: (
            list[str] if field.type == Words else field.type,
            Field(None, ge=field.metadata.get("min"), le=field.metadata.get("max")),
        )
        for field in fields(LineSettings)
    }
    return create_model("Line", __config__=_STRICT, faq=(FaqFiles | None, None), **definitions)


def _problem(error: ValidationError, names: list[str]) -> str:
    first = error.errors()[0]
    name = ".".join(map(str, first["loc"]))
    if first["type"] != "extra_forbidden":
        return f"{name}: {first['msg']}."
    if (last := str(first["loc"][-1])) in names:
        return f"Move {last} above the [faq] table."
    close = get_close_matches(name, names, 1)
    return f"There is no setting '{name}'." + "".join(f" Did you mean {one}?" for one in close)
