"""Stray spellings of one word, told apart from codes in which case has a meaning."""

import re
import unicodedata
from collections.abc import Callable, Sequence

import polars as pl

from inducta.core.errors import listing
from inducta.core.events import notice
from inducta.data.options import Spellings

_ANSWERS = {"yes", "no", "ok", "true", "false", "male", "female"}
_INITIALS = ({"y", "n"}, {"m", "f"}, {"t", "f"})
_HOLDS_CODES = re.compile(r"(?i:code|sku|ticker|symbol|geno|allele|hash|token)|(\b|_)(?i:id|key)$")
_WORD = re.compile(r"(?<![^\s/(-])[^\W\d_]{3,}(?![^\s,.:;!?'’/)-])")
# Genotypes and ratings, as in aabb and aaa; and whatever has no vowel.
_CODE = re.compile(r"((.)\2+)+|[b-df-hj-np-tv-xz]+")


def folded(words: pl.Series) -> pl.Series:
    """What the spellings of one word have in common."""
    plain = words.str.normalize("NFKC").str.replace_all(r"\s+", " ")
    return plain.str.to_uppercase().str.to_lowercase().str.replace(r"(\p{L}{2})\.$", "$1")


def usual_spellings(
    words: pl.Series, counts: Callable[[], pl.Series], mode: Spellings
) -> dict[str, str]:
    """Among a column's distinct words, each stray spelling and the commonest of its kind."""
    keys = folded(words)
    if mode == "keep" or keys.n_unique() == len(keys):
        return {}
    frame = pl.DataFrame({"word": words, "count": counts(), "key": keys}).filter(
        keys.is_duplicated()
    )
    ranked = frame.sort("count", "word", descending=True).group_by("key", maintain_order=True)
    merged, kept = dict[str, str](), list[str]()
    for key, group in ranked.agg("word").iter_rows():
        if mode == "merge" or _is_word(key, group, words.name, keys):
            merged |= dict.fromkeys(group[1:], group[0])
            continue
        firsts: dict[str, str] = {}
        for word in group:  # those that look just alike are one, even among codes
            if (first := firsts.setdefault(_as_seen(word), word)) != word:
                merged[word] = first
        kept = kept or (list(firsts.values()) if len(firsts) > 1 else [])
    report_merged(words.name, merged)
    if kept:
        notice(
            f"In {words.name!r}, values such as {listing(kept, 3)} differ only in case, and are "
            "kept apart. To make them one: --spellings merge"
        )
    return merged


def known_spellings(words: pl.Series, known: pl.Series, mode: Spellings) -> dict[str, str]:
    """For each new word that is a stray spelling of just one that is known, that one."""
    if mode == "keep":
        return {}
    keys, groups = folded(known), dict[str, list[str]]()
    for key, own in zip(keys, known, strict=True):
        groups.setdefault(key, []).append(own)
    found = {}
    for word, key in zip(words, folded(words), strict=True):
        group = groups.get(key, [])
        if len(group) != 1 or not (
            mode == "merge" or _is_word(key, [word, *group], words.name, keys)
        ):
            group = [own for own in group if _as_seen(own) == _as_seen(word)]
        if group and word != group[0]:
            found[word] = group[0]
    return found


def report_merged(column: str, merged: dict[str, str]) -> None:
    """Say which spellings were taken for others."""
    if merged:
        pairs = ", ".join(
            f"{one!r:.40} as {other!r:.40}" for one, other in list(merged.items())[:3]
        )
        more = f", and {len(merged) - 3:,} more spellings likewise" * (len(merged) > 3)
        notice(f"In {column!r}, read {pairs}{more}. To keep them apart: --spellings keep")


def _as_seen(word: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", word).split())


def _is_word(key: str, spellings: Sequence[str], column: str, keys: pl.Series) -> bool:
    if key in _ANSWERS:
        return True
    if len(key) == 1:
        return len(keys) < 9 and any(set(keys) <= own for own in _INITIALS)
    if _HOLDS_CODES.search(column) or _CODE.fullmatch(key) or not _WORD.search(key):
        return False
    if " " not in key and re.search(r"\d", key):
        return False
    # Capitals inside a short word, as in aBc, are put there on purpose.
    return len(key) > 4 or all(own[1:].islower() or own[1:].isupper() for own in spellings)
