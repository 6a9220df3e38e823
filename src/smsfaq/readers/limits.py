"""Limits far above any real FAQ, so that a wrong or hostile file is refused at once.

All are set by hand.
"""

MAX_FILE_BYTES = 200_000_000
"""Also holds for a workbook once unzipped."""
MAX_WORDING_CHARACTERS = 10_000
MAX_ANSWER_CHARACTERS = 100_000
MAX_COLUMNS = 1_000
MAX_NESTING = 50
MAX_ALIAS_CHARACTERS = 10_000_000
"""How much text the aliases of a YAML file may repeat in all."""
