"""The one error that the command line shows without a traceback."""


class UserError(Exception):
    """Something that the user can mend. The message names the cause and the mend."""
