"""English plurals."""

SHORTEST_PLURAL = 4
SINGULAR_ENDINGS = ("ss", "us", "is")
ENDINGS_WITH_ES = ("sses", "ches", "shes", "xes")


def singular(word: str) -> str:
    """The form that a lower-case word shares with its plural.

    It need not be a word ("series" gives "sery"), so put both sides of a comparison through it.
    Saved models of titles hold its results: a change here needs a new format version.
    """
    if len(word) < SHORTEST_PLURAL:
        return word
    if word.endswith("men") and len(word) > SHORTEST_PLURAL:
        return word.removesuffix("men") + "man"
    if word.endswith(SINGULAR_ENDINGS):
        return word
    if word.endswith("ies"):
        return word.removesuffix("ies") + "y"
    if word.endswith(ENDINGS_WITH_ES):
        return word.removesuffix("es")
    return word.removesuffix("s")
