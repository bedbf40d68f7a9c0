"""The two ways in which a command fails."""


class Failure(Exception):
    """The answer is no: exit status 1."""


class Unusable(Exception):
    """Input or flags that cannot be used: exit status 2."""
