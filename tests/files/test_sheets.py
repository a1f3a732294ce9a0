"""Printed sheets: what they show, and that Chromium fits each on its page."""

import re
import shutil

import pytest
from helpers import ROOT, Game, cli, refusal
from playwright.sync_api import sync_playwright

from powderburn import registry, sheets
from powderburn.api.playing import played
from powderburn.files.house import customised
from powderburn.files.scenario import load_scenario

HOUSE = ROOT / "tests" / "fixtures" / "house-1.toml"
RULES = registry.rule_set("bigwet").rules
every_game = pytest.mark.parametrize("game", registry.rule_sets(), ids=lambda game: game.name)
# Text that reaches past the side of its page or column, or into the cell beside it.
SPILLS = """[...document.querySelectorAll('.page, .block, .entry, td, th')]
    .filter(each => each.scrollWidth > each.clientWidth + 1).map(each => each.innerText.slice(0, 40))"""


@pytest.fixture(scope="module")
def pages():
    """How many pages a sheet takes, which must be the same on A4 and Letter, with nothing cut off."""

    def count(html):
        tab.set_content(html)
        assert tab.evaluate(SPILLS) == []
        a4, letter = (len(re.findall(rb"/Type\s*/Page\b", tab.pdf(format=paper))) for paper in ("A4", "Letter"))
        assert a4 == letter
        return a4

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab = browser.new_page()
        tab.emulate_media(media="print")
        yield count
        browser.close()


def front(html):
    return html[html.index('class="page front"') :].partition("</section>")[0]


@every_game
def test_every_sheet_fits_its_page(pages, game):
    assert pages(sheets.quick_reference(game.rules)) == 1
    assert pages(sheets.quick_reference(game.rules, graphic=True)) == 1
    assert pages(sheets.wound_sheet(game.rules)) == 2
    fight, _ = played(load_scenario(next(iter(registry.examples_of(game)))), 1)
    assert pages(sheets.wound_sheet(fight.rules, fight, graphic=True)) == 2 * len(fight.fighters)


def test_house_rules_show_and_still_fit(pages):
    more = "weapons = [" + "".join(f'{{ name = "Gun {n}", like = "pistol" }},' for n in range(30)) + "]"
    rules = customised(customised(RULES, HOUSE), more.encode(), {"caliber": "bonus", "parry": True})
    html = sheets.quick_reference(rules, graphic=True)
    assert "<td>7</td><td>The head comes apart" in html and "Gun 29" in html and "caliber = bonus" in html
    assert pages(html) == 1


def test_a_riddled_fighter_with_a_long_name_still_fits(pages):
    game = Game("bigwet", {"score": 99, "weapon": "automatic", "shots": 40}, {"name": "W" * 80, "score": 50})
    game.next_round("1 100")
    game.act(0, "attack", "20" + " 1 2 3 4 5 6 7 8 9 0" * 4, target=1)
    html = sheets.wound_sheet(game.fight.rules, game.fight, 1, graphic=True)
    assert front(html).count("<li>") == 40
    assert pages(html) == 2


@every_game
def test_a_blank_sheet_has_nobodys_values_and_needs_no_other_file(game):
    html = sheets.wound_sheet(game.rules)
    assert set(re.findall(r"<b\b[^>]*>(.*?)</b>", front(html))) == {""}
    assert not re.search(r'class="(marked|hurt|bar|tag)|<li>', front(html))
    assert not re.search(r"<script|src=|https?:|url\(", html)


def test_the_chart_is_on_the_back():
    back = cli("sheet bigwet --wounds --house", HOUSE).stdout.partition("</section>")[2]
    assert "<td>7</td><td>Destroyed skull" in back and "<td>50</td><td>Cracked right shin" in back


@pytest.mark.parametrize(("health", "boxes"), [("poor", 2), ("fair", 4), ("superb", 7)])
def test_a_fudge_gauge_has_the_fighters_own_boxes(health, boxes):
    fight = Game("fudge", {"skill": "fair", "health": health}, wounds="standard").fight
    rows = re.findall(r'<span class="boxes".*?</span>', sheets.wound_sheet(fight.rules, fight, 0))
    assert {row.count("<i>") for row in rows} == {boxes}
    assert "strike out spare boxes" in sheets.wound_sheet(fight.rules)


def test_the_command_fills_in_one_fighter():
    page = front(cli("sheet bigwet --fighter zoë --fight", HOUSE.with_name("scenario-1.toml")).stdout)
    assert "<b>Zoë</b>" in page and "<b>2/2</b>" in page and "6/100" in page
    assert "Did you mean 'Jacobs'" in refusal("sheet bigwet --fight bigwet-duel --fighter Jacob")
    assert "sheet bigwet" in refusal("sheet fudge --fight bigwet-duel")
    assert "--fight" in refusal("sheet bigwet --fighter Jacobs")
