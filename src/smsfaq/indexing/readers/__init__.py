"""Readers for FAQs, labelled messages and abbreviations, in the forms that people save them."""

from smsfaq.indexing.readers.faq import read_faq
from smsfaq.indexing.readers.files import read_text
from smsfaq.indexing.readers.messages import MessageFile, read_messages
from smsfaq.indexing.readers.options import ReadOptions
from smsfaq.indexing.readers.rows import Row
from smsfaq.indexing.readers.terms import read_terms

__all__ = [
    "MessageFile",
    "ReadOptions",
    "Row",
    "read_faq",
    "read_messages",
    "read_terms",
    "read_text",
]
