"""Plays the card table in a page as a person would, reading only what the page shows."""

from contextlib import contextmanager


class TablePage:
    def __init__(self, output):
        self.root = output.locator(".rt-table")
        self.root.wait_for()
        self.page = output.page

    @property
    def phase(self):
        return self.root.get_attribute("data-phase")

    def control(self, key):
        return self.root.locator(f'[data-key="{key}"]')

    def cards(self, zone):
        found = self.root.locator(f'[data-key^="{zone}-"][data-card]')
        return found.evaluate_all("cards => cards.map(card => card.dataset.card)")

    def words(self):
        return self.root.locator(".rt-words").inner_text()

    @contextmanager
    def answered(self):
        """Wait, after the block, until Python has answered it."""
        revision = self.root.get_attribute("data-revision")
        yield
        self.root.and_(self.page.locator(f':not([data-revision="{revision}"])')).wait_for()

    def click(self, key):
        # Cards overlap, so only a card's left edge is sure to be on show.
        self.control(key).click(position={"x": 8, "y": 12})

    def request(self, key):
        with self.answered():
            self.click(key)

    def press(self, key):
        with self.answered():
            self.page.keyboard.press(key)

    def wait_for_bots(self):
        self.root.and_(self.page.locator(':not([data-phase="bot"])')).wait_for()

    def move(self):
        """Make one move by clicking, and return its kind."""
        if self.phase == "cover":
            self.request("reveal")
        if self.phase == "take":
            legal = self.root.locator('.rt-card[data-legal="true"]')
            if not legal.count():
                self.request("deck")
                return "draw"
            self.click(legal.first.get_attribute("data-key"))
            self.request("take-0")
            return "take_river"
        if self.control("offer-0").count():
            for card in self.control("offer-0").get_attribute("data-match").split():
                self.click(f"hand-{card}")
            self.request("lay")
            return "lay"
        self.click(f"hand-{self.cards('hand')[-1]}")
        self.request("discard")
        self.wait_for_bots()
        return "discard"
