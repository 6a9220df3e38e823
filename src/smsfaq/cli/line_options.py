"""The settings of a line, which `serve` and `chat` share."""

import inspect
import os
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Context, Option

import smsfaq
from smsfaq.line.settings import LineSettings

if TYPE_CHECKING:
    from smsfaq.line.settings_file import FaqFiles

LinePath = Annotated[
    Path | None,
    Option(
        "--line",
        metavar="FILE.toml",
        envvar="SMSFAQ_LINE",
        help="The line's texts and keywords. Options and variables outrank it.",
    ),
]


def with_line_options(command: Callable[..., None]) -> Callable[..., None]:
    """Replace a command's `**` parameter by an option for each field of `LineSettings`."""
    *parameters, _ = inspect.signature(command).parameters.values()
    for field in (field for field in fields(LineSettings) if field.metadata):
        option = Option(envvar=f"SMSFAQ_{field.name.upper()}", **field.metadata)
        parameter = inspect.Parameter(field.name, inspect.Parameter.KEYWORD_ONLY)
        annotation = Annotated[field.type, option]  # type: ignore[name-defined]
        parameters.append(parameter.replace(default=field.default, annotation=annotation))
    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return command


def line_and_location(
    context: Context, path: Path | None, location: str | None, options: dict[str, Any]
) -> tuple[LineSettings, str | None]:
    """Return the settings and the index's location. Index the file's FAQ if none is named."""
    if path is None:
        return LineSettings(**options), location
    from smsfaq.line.settings_file import read_line_file

    file = read_line_file(path)
    given = {
        name: value
        for name, value in options.items()
        if (source := context.get_parameter_source(name)) and source.name != "DEFAULT"
    }
    settings = LineSettings(**file.settings | given)
    if file.faq and not (location or os.environ.get("SMSFAQ_INDEX")):
        location = _indexed(file.faq, path)
    return settings, location


def _indexed(faq: FaqFiles, path: Path) -> str:
    """Use a folder named after the settings file, so that no other index is ever replaced."""
    folder, location = path.parent, str(path.with_suffix(".index"))
    smsfaq.Index.build(
        [folder / name for name in faq.files],
        location,
        language=faq.language,
        wordings=folder / faq.wordings if faq.wordings else None,
        urgent=folder / faq.urgent if faq.urgent else None,
    )
    return location
