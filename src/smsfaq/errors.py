"""The errors that smsfaq raises. Each message names the cause and the mend."""


class SmsFaqError(Exception):
    """A fault that the user can mend; the command line prints it without a traceback."""


class InputError(SmsFaqError):
    """A file, option or message that cannot be used."""


class StoreError(SmsFaqError):
    """An index that cannot be read, searched or written. It never means "no answer"."""
