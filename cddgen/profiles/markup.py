"""Removes the HTML that exports from job boards leave in text."""

import html
import re

BLOCK_TAG = re.compile(r"</?(?:br|p|div|li|ul|ol|tr|td|h\d)(?:[\s/][^<>]*+)?>", re.IGNORECASE)
INLINE_TAG = re.compile(r"</?(?:a|b|i|u|em|strong|span|font)(?:\s[^<>]*+)?>", re.IGNORECASE)
# `html.unescape` alone would also take entities without a semicolon, as in "scan&copy".
ENTITY = re.compile(r"&#?\w{1,8};")


def without_markup(text: str) -> str:
    text = INLINE_TAG.sub("", BLOCK_TAG.sub("\n", text))
    return ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
