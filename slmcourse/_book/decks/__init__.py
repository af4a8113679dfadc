"""The lecture decks: book/slides/NN-topic.md becomes slides/NN-topic.html.

Sphinx reads a deck as it reads any page, so its links and formulas are the book's.
"""
