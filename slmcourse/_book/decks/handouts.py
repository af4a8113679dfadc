"""Printing each built deck as a hand-out: one slide to a page, with every step shown."""

from pathlib import Path

from slmcourse._files import write_atomically
from slmcourse._printing import as_pdf, printer, typeset

# They lead to files on this computer.
_DROP_LINKS = "links => links.forEach(a => a.protocol === 'file:' && a.removeAttribute('href'))"


def print_decks(site: Path) -> list[Path]:
    """Into the folder pdf/slides beside the `site`, which then holds no others."""
    folder = site.parent / "pdf" / "slides"
    decks = {folder / f"{deck.stem}.pdf": deck for deck in sorted(site.glob("slides/*.html"))}
    for outdated in set(folder.glob("*.pdf")) - decks.keys():
        outdated.unlink()
    if decks:
        with printer("the slides") as page:
            for target, deck in decks.items():
                typeset(page, f"{deck.resolve().as_uri()}?print-pdf")
                page.wait_for_selector("html[data-printable]", state="attached")
                page.locator("a[href]").evaluate_all(_DROP_LINKS)
                write_atomically(target, as_pdf(page))
    return list(decks)
