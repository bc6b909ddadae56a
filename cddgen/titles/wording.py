"""How a title is read: its terms, less what does not tell one occupation from another."""

import functools
import html
import re
import unicodedata
from typing import NamedTuple

from cddgen.text.tokens import plain, tokenize

LONGEST_TITLE = 1000
ABBREVIATIONS = dict(
    pair.split("=")
    for pair in re.split(
        r",\s*",
        """acct=account, admin=administrative, assoc=associate, asst=assistant, coord=coordinator,
        dept=department, dev=developer, dir=director, eng=engineer, engr=engineer, exec=executive,
        hr=human resource, maint=maintenance, mech=mechanic, mfg=manufacturing, mgmt=management,
        mgr=manager, mktg=marketing, mngr=manager, ofc=office, op=operator, ops=operation,
        opr=operator, prof=professor, qa=quality assurance, qc=quality control, rep=representative,
        spec=specialist, supt=superintendent, supv=supervisor, spvr=supervisor, svc=service,
        supvr=supervisor, vp=vice president, wkr=worker, wrkr=worker, oper=operator, drvr=driver,
        acctg=accounting, anlst=analyst, cust=customer, secy=secretary, whse=warehouse""",
    )
)
FILLER = frozenset(
    """a an and at cum for in of or the to with senior sr snr junior jr jnr experienced i ii iii iv
    fulltime parttime permanent temporary freelance remote hybrid onsite seasonal urgent urgently
    wanted needed required hiring vacancy""".split()  # noqa: SIM905
)
# These are ranks only before another term: a lone "principal" runs a school.
RANKS = frozenset({"lead", "principal", "trainee", "intern", "internship"})
# Terms of work and pay.
CONDITIONS = re.compile(
    r"\b(?:(?:full|part)[ -]time|(?:entry|mid|senior)[ -]level|fixed[ -]term|[mfwd](?:/[mfwd])+)\b"
    r"|(?:\bup to )?(?:\b(?:rm|usd|gbp|eur) ?|[$£€₹] ?|\b)\d[\d.,]*k?\b"
    r"(?: ?(?:/|per |an? )(?:hour|hr|h|day|week|month|year|yr|annum)\b| ?p\.?[ah]\b)?"
)
ASIDE = re.compile(r"[,(\[|:;@]|\s[-\u2013\u2014]|[-\u2013\u2014]\s|\s(?:in|at)\s")
ACCENT = re.compile("[\u0300-\u036f]")


class Wording(NamedTuple):
    """`aside` is what follows a comma, a dash or a bracket: a place, a team or a speciality."""

    main: list[str]
    aside: list[str]


def singular(word: str) -> str:
    """Crude, but the taxonomy's names go through it too, so both sides agree."""
    if word.endswith("men") and len(word) > 4:
        return word[:-3] + "man"
    if len(word) < 4 or not word.endswith("s") or word.endswith(("ss", "us", "is")):
        return word
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "ches", "shes", "xes")) else word[:-1]


@functools.lru_cache(maxsize=2**16)
def terms_of(word: str) -> tuple[str, ...]:
    if word in FILLER:
        return ()
    if not word.isascii():
        word = ACCENT.sub("", unicodedata.normalize("NFD", word))
    stem = singular(word.removesuffix("'s"))
    return tuple((ABBREVIATIONS.get(word) or ABBREVIATIONS.get(stem) or stem).split())


def terms(text: str) -> list[str]:
    return [term for word in tokenize(text) for term in terms_of(word)]


def read_title(title: str) -> Wording:
    """A title of nothing but filler keeps its words."""
    text = plain(html.unescape(title[:LONGEST_TITLE]))
    main, *rest = [p for p in map(terms, ASIDE.split(CONDITIONS.sub(" ", text))) if p] or [
        tokenize(text)
    ]
    return Wording(
        main[main[0] in RANKS and len(main) > 1 :] if main else main,
        [term for part in rest for term in part],
    )


def pairings(words: list[str]) -> list[str]:
    """Word order: each pair of neighbours, and the last word, which is usually the head."""
    return [f"{a} {b}" for a, b in zip(words, [*words[1:], ""][: len(words)], strict=True)]
