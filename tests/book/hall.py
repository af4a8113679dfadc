"""A deck in Chromium, opened from its file, and what would go wrong with it in a lecture hall."""

from pathlib import Path

SCREENS = [{"width": 1280, "height": 720}, {"width": 1024, "height": 768}]
CHECKS = Path(__file__).with_name("slide_checks.js").read_text("utf-8")
STILL = "* { transition: none !important }"


class Hall:
    def __init__(self, browser):
        self.context = browser.new_context(viewport=SCREENS[0])
        self.page = self.context.new_page()
        self.events = []
        self.page.on("pageerror", lambda error: self.events.append((0, "script", error.message)))
        self.page.on("console", self._logged)
        self.context.route(lambda url: url.startswith("http"), self._refuse)

    def _logged(self, message):
        if message.type == "error":
            self.events.append((0, "script", f"{message.text} {message.location['url']}"))

    def _refuse(self, route):
        self.events.append((0, "outside request", route.request.url))
        route.fulfill(body="")

    def open(self, deck, slide=1):
        self.events.clear()
        self.page.goto("about:blank")
        self.page.set_viewport_size(SCREENS[0])
        self.page.goto(f"{deck.as_uri()}#/{slide}")
        self.page.wait_for_selector(".reveal.ready", state="attached")
        self.page.add_style_tag(content=STILL)
        self.page.evaluate(
            "Promise.all([...document.fonts].map(font => font.load())).then(() => 0)"
        )
        return self.page

    def problems(self, deck):
        """For each width of screen, a list of (slide, kind, what)."""
        self.open(deck)
        found = {}
        for screen in SCREENS:
            self.page.set_viewport_size(screen)
            self.page.evaluate("Reveal.layout()")
            found[screen["width"]] = [*map(tuple, self.page.evaluate(CHECKS)), *self.events]
        return found
