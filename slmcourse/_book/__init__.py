"""Building, printing and serving the book.

book/ -> a private copy -> cells run in parallel, as Sphinx reads -> downloads -> site -> PDF
"""

from slmcourse._book.builder import build
from slmcourse._book.decks.handouts import print_decks
from slmcourse._book.pdf import print_book
from slmcourse._book.server import serve
from slmcourse._printing import find_chromium

__all__ = ["build", "find_chromium", "print_book", "print_decks", "serve"]
