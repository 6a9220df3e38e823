"""Options that several commands share."""

from typing import Annotated

from typer import Option

IndexLocation = Annotated[
    str | None,
    Option(
        "--index",
        metavar="LOCATION",
        help="A folder, http(s)://host:port/name or opensearch+http(s)://host:port/name. "
        "Default: $SMSFAQ_INDEX, then ./smsfaq-index.",
    ),
]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Encoding = Annotated[
    str | None, Option(help="The file's encoding, if not UTF-8, UTF-16 or Windows-1252.")
]
Sheet = Annotated[str | None, Option(help="The workbook's sheet, by name or number.")]
Column = Annotated[str | None, Option(metavar="COLUMN", help="By name, or by number from 1.")]
