"""The manual's links lead somewhere, and its commands are those that `slm` has."""

import argparse
import re
from pathlib import Path
from unittest.mock import patch
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

from slmcourse._arguments import parse

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
MARKDOWN = MarkdownIt().enable("table")
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def tokens(page):
    for token in MARKDOWN.parse(page.read_text("utf-8")):
        yield from (token, *(token.children or ()))


def anchors(page):
    """As GitHub makes them of the headings."""
    blocks = MARKDOWN.parse(page.read_text("utf-8"))
    headings = [blocks[i + 1] for i, block in enumerate(blocks) if block.type == "heading_open"]
    texts = ["".join(part.content for part in heading.children) for heading in headings]
    return {re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in texts}


def dead_links(page):
    for token in tokens(page):
        address = token.attrGet("href") or token.attrGet("src")
        if address and not (link := urlsplit(unquote(address))).scheme:
            target = page.parent / (link.path or page.name)
            if not target.exists() or (link.fragment and link.fragment not in anchors(target)):
                yield address


@pytest.fixture(scope="module")
def flags():
    """By command. Those of `slm` itself are under the empty name."""
    with patch.object(argparse.ArgumentParser, "parse_args", autospec=True) as parse_args:
        parse([])
    slm = parse_args.call_args.args[0]
    [commands] = [action.choices for action in slm._actions if action.dest == "command"]
    return {name: {*own._option_string_actions} for name, own in {"": slm, **commands}.items()}


def unknown_commands(page, flags):
    code = [token.content for token in tokens(page) if token.type in ("code_inline", "fence")]
    calls = re.findall(r"(?<![\w./-])slm +([a-z][\w-]*|(?=--))([^\n#&|;]*)", "\n".join(code))
    for command, rest in calls:
        used = set(re.findall(r"(?<![\w-])--[\w-]+", rest))
        if command not in flags or used - flags[command]:
            yield f"slm {command}{rest}".strip()


@each_page
def test_every_link_leads_somewhere(page):
    assert list(dead_links(page)) == []


@each_page
def test_every_command_and_flag_exists(page, flags):
    assert list(unknown_commands(page, flags)) == []


def test_each_kind_of_fault_is_noticed(tmp_path, flags):
    page = tmp_path / "a.md"
    page.write_text(
        "# The `slm try` page\n\n[a](#the-slm-try-page) [b](a.md#gone) [c](b.md) ![d](d.png)\n"
        "[e](https://example.org/) `[f](code.md)` `slm --version` `slm --force` `slm grad`\n\n"
        "```sh\nslm grade ID --force  # or --other\nuv run slm export ID [--force]\n```\n"
    )
    assert list(dead_links(page)) == ["a.md#gone", "b.md", "d.png"]
    faults = ["slm --force", "slm grad", "slm export ID [--force]"]
    assert list(unknown_commands(page, flags)) == faults
