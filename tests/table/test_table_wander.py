"""Forms sent just as a browser would send them, and seats that tap whatever they see."""

from html.parser import HTMLParser
from random import Random

import pytest
from table.rig import words

from powderburn import registry
from powderburn.files.scenario import load_scenario

EXAMPLES = [list(registry.examples_of(game))[-1] for game in registry.rule_sets()]


class Controls(HTMLParser):
    """A page's links, and what each of its buttons would post."""

    def __init__(self, page):
        super().__init__()
        self.links, self.buttons, self._action, self._fields, self._select = [], [], None, {}, None
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        given = dict(attrs)
        name = given.get("name")
        if tag == "a":
            self.links.append(given["href"])
        elif tag == "form":
            self._action, self._fields = given["action"], {}
        elif tag == "input" and (given.get("type") not in ("checkbox", "radio", "file") or "checked" in given):
            self._fields.setdefault(name, []).append(given.get("value", ""))
        elif tag == "select":
            self._select = name
        elif tag == "option" and self._select and ("selected" in given or self._select not in self._fields):
            self._fields[self._select] = [given.get("value")]
        elif tag == "button" and given.get("type") != "button" and "formmethod" not in given:
            self.buttons.append((given.get("formaction", self._action), self._fields, name, given.get("value")))

    def handle_endtag(self, tag):
        self._select = None if tag == "select" else self._select


def press(client, button, **more):
    action, fields, name, value = button
    return client.post(action, data=fields | ({name: value} if name else {}) | more)


@pytest.mark.parametrize("example", EXAMPLES)
def test_a_form_that_is_left_alone_changes_nothing_and_copies_a_fighter_exactly(sit, client, journal, example):
    gm = sit(load_scenario(example))
    fight = journal.load(gm.fight_id).fight

    def button(path, page):
        return [each for each in Controls(page.text).buttons if each[0].endswith(path)][-1]

    assert "Nothing was changed" in words(press(client, button("/rules/options", gm.get("/rules"))))
    for who in (0, len(fight.fighters) - 1):
        assert "Nothing was changed" in words(press(client, button("/ruling", gm.get(look=fight.name(who)))))
        assert press(client, button("/add/fighters", gm.get("/add", like=fight.name(who)))).status_code == 200
        assert journal.load(gm.fight_id).fight.fighters[-1].sheet == fight.fighters[who].sheet


@pytest.mark.parametrize("example", EXAMPLES)
def test_every_link_opens_and_every_button_works_or_says_why_not(sit, client, journal, monkeypatch, example, taps=40):
    rng = Random(example)
    monkeypatch.setattr("secrets.token_hex", lambda size: rng.randbytes(size).hex())
    fight = load_scenario(example)
    gm = sit(fight)
    chairs = [gm, gm, gm.seat(*(label.name for label in fight.labels[:2]))]
    for _ in range(taps):
        chair = rng.choice(chairs)
        page = chair.get()
        for _ in range(rng.randrange(3)):
            links = [link for link in Controls(page.text).links if link.startswith(f"{chair.home}?")]
            page = client.get(rng.choice(links))
            assert page.status_code == 200, words(page)
        buttons = [each for each in Controls(page.text).buttons if each[0].startswith(chair.home)]
        done = press(client, rng.choice(buttons), dice="1")
        assert done.status_code in (200, 400), words(done)
    assert journal.load(gm.fight_id).revision > taps / 4
