"""Readers for FAQs, labelled messages and abbreviations, in the forms that people save them."""

from smsfaq.readers.faq import read_faq
from smsfaq.readers.files import read_text
from smsfaq.readers.messages import MessageFile, read_messages
from smsfaq.readers.options import ReadOptions
from smsfaq.readers.rows import Row
from smsfaq.readers.signs import read_signs
from smsfaq.readers.terms import read_terms

__all__ = [
    "MessageFile",
    "ReadOptions",
    "Row",
    "read_faq",
    "read_messages",
    "read_signs",
    "read_terms",
    "read_text",
]
