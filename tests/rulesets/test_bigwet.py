"""Big Wet's single attacks, with typed dice and hand-worked odds."""

from collections import Counter
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from powderburn import BadInput, attack, odds, registry
from powderburn.conformance import attack_agrees


def shot(dice, set=None, **flags):
    outcome = attack("bigwet", dice=dice, set=set, **{"score": 44} | flags)
    assert {roll.source for roll in outcome.rolls} == {"typed"}
    return outcome.result


@pytest.mark.parametrize(
    ("dice", "options", "hits"),
    [
        ("00,6", {}, 0),
        ("00,7", {}, 1),
        ("40,4", {}, 1),
        ("40,5", {}, 0),
        ("40,4", {"equal_hits": False}, 0),
        ("00,6", {"wet_hits": True}, 1),
        ("00,5", {"wet_hits": True}, 0),
    ],
)
def test_the_edges_of_a_hit(dice, options, hits):
    assert shot(dice, options, wet=6)["hits"] == hits


@pytest.mark.parametrize(
    ("flags", "options", "score"),
    [
        ({"nerves": 29, "skills": "firearms"}, {}, 44),
        ({"nerves": 20, "skills": "fighting,firearms,cqc"}, {}, 45),
        ({"nerves": 9, "lungs": 20, "skills": "fighting,firearms,cqc", "weapon": "knife"}, {"cqc": 5}, 35),
        ({"nerves": 20, "skills": "fighting,firearms"}, {"fighting": 1, "firearms": 2}, 23),
    ],
)
def test_the_score_is_a_stat_and_its_skills(flags, options, score):
    assert odds("bigwet", set=options, **flags).measures["hits"][1] == pytest.approx(score / 100)


def test_the_chart_has_the_articles_regions_prognoses_and_pairs():
    deadly = {"minutes": (10, 34, 35, 44, 45), "under_a_minute": (36, 37, 46, 47), "seconds": (38, 39, 48, 49)}
    deadly["instant"] = (40, 50)
    chart = registry.rule_set("bigwet").rules.wounds
    assert [row.region for row in chart] == ["legs"] * 10 + ["arms"] * 10 + ["torso"] * 20 + ["head"] * 10
    assert [row.roll[0] for row in chart if row.paired] == [*range(1, 21), 41, 46]
    assert all(row.paired == ("{side}" in row.plain) == ("{side}" in row.graphic) for row in chart)
    for row in range(1, 51):
        expected = next((name for name, rows in deadly.items() if row in rows), "wounded")
        assert shot(f"{(row - 1) // 10}0,{row % 10}", score=50)["prognosis"] == expected


def test_weapon_kinds_roll_their_usual_dice():
    assert shot("10,1,2,3", weapon="automatic")["rows"] == [11, 12, 13]
    assert shot("10,1,2", {"bullets": 2}, weapon="automatic")["rows"] == [11, 12]
    assert shot("10,1,2,3,10,10,4", weapon="shotgun")["rows"] == [11, 12, 13, 34]
    assert shot("10,1", {"pellets": 1}, weapon="shotgun")["rows"] == [11]
    assert shot("10,0", weapon="melee")["rows"] == [20]


def test_a_sniper_keeps_the_worst_prognosis_then_the_highest():
    assert shot("40,1,3,9", weapon="sniper", aim=2)["rows"] == [43]
    assert shot("30,3,2", {"doubles": True}, weapon="sniper", aim=1)["prognosis"] == "minutes"
    assert shot("10,1,9", {"doubles": True}, weapon="sniper", aim=1)["rows"] == [11]


@pytest.mark.parametrize(
    ("band", "tens", "rows"),
    [
        ("close", "10,20", [21]),
        ("long", "10,20", [11]),
        ("close", "40,30", [31]),  # 41 to 44 add up to less than 31 to 40.
        ("close", "40,10", [41]),  # 170 against 155.
        ("close", "90,00", [1]),
        ("long", "90,00", []),
    ],
)
def test_range_keeps_the_better_or_worse_tens(band, tens, rows):
    assert shot(f"{tens},1", range=band)["rows"] == rows


def test_among_sure_misses_one_under_the_score_ranks_higher():
    log = attack("bigwet", score=44, wet=20, range="close", dice="90,10,1").log
    assert "With advantage, tens of 90 and 10 keep 10" in log


def test_one_distance_is_medium_for_an_smg_and_long_for_a_shotgun():
    assert shot("20,1,2,3", weapon="smg", range=30)["rows"] == [21, 22, 23]
    assert shot("20,10,1,2,3,4", weapon="shotgun", range=30)["rows"] == [11, 12, 13, 14]
    assert shot("10,20,1,2,3", weapon="smg", range=10)["rows"] == [21, 22, 23]


def test_thin_cover_dice_come_after_every_units_die():
    result = shot("30,9,8,7,2,10,1", weapon="automatic", thin_cover="torso")
    assert (result["rows"], result["wet_gained"]) == ([32, 38, 31], 11)


def test_thin_cover_judges_the_new_result_afresh():
    assert shot("30,9,2", wet=35, thin_cover="torso")["hits"] == 0
    assert shot("10,18,4", weapon="shotgun", shots=1, thin_cover="torso", cover="arms")["hits"] == 0
    assert shot("10,18,4", weapon="shotgun", shots=1, thin_cover="torso,arms")["rows"] == [14]
    assert shot("30,2,9,3", weapon="sniper", aim=1, thin_cover="torso")["rows"] == [33]
    assert shot("50,3", score=60, thin_cover="head")["rows"] == [50]


@pytest.mark.parametrize(
    ("flags", "rows"),
    [
        ({}, [50]),
        ({"wet": 60}, [50]),
        ({"wet": 60, "cover": "head"}, []),
        ({"wet": 40, "cover": "head"}, []),
        ({"cover": "head,torso"}, [10]),
        ({"wet": 10, "cover": "head,torso"}, [20]),
    ],
)
def test_past_the_chart_the_attacker_picks_a_row(flags, rows):
    assert shot("60,4", score=70, **flags)["rows"] == rows


def test_paired_parts_pass_the_wound_across_and_then_run_out():
    outcome = attack("bigwet", score=44, weapon="automatic", dice="40,1,1,1")
    hits = [line for line in outcome.log if " hits " in line]
    assert ["left ear" in hits[0], "right ear" in hits[1], "nothing is left" in hits[2]] == [True] * 3
    assert (outcome.result["hits"], outcome.result["wet_gained"]) == (3, 3)
    result = shot("40,1,1,1", {"repeat_wet": False}, weapon="automatic")
    assert (result["hits"], result["wet_gained"]) == (3, 2)
    assert shot("00,10", lost="10,10")["prognosis"] == "wounded"


def test_the_odds_without_repeat_wet():
    # Only row 1 hits. Three bullets on it, a chance of 1/10 * 1/1000, deal 2 Wet rather than 3.
    wet = odds("bigwet", score=1, weapon="automatic", set={"repeat_wet": False}).measures["wet_gained"]
    assert wet == pytest.approx({0: 0.9729, 1: 0.0243, 2: 0.0028})


def test_doubles():
    assert shot("20,2")["prognosis"] == "wounded"
    assert shot("20,2", {"doubles": True})["prognosis"] == "minutes"
    assert shot("50,5", {"doubles": True}, score=60)["prognosis"] == "instant"


def test_caliber_by_units_dice():
    units = {"caliber": "units"}
    assert shot("20,3", caliber="big")["rows"] == [23]
    assert shot("20,3,7", units, caliber="big")["rows"] == [27]
    assert shot("20,3,7,9", units, caliber="huge")["rows"] == [29]
    assert shot("20,3,7,9", units | {"big_dice": 3}, weapon="magnum")["rows"] == [29]
    assert shot("20,3,7", units | {"huge_dice": 2}, caliber="huge")["rows"] == [27]
    assert shot("10,10,2,10,5", units, caliber="big", weapon="shotgun", shots=1)["rows"] == [25]


def test_caliber_by_bonus_raises_the_result_but_not_the_wet():
    bonus = {"caliber": "bonus"}
    result = shot("20,3", bonus, caliber="big")
    assert (result["rows"], result["wet_gained"]) == ([28], 3)
    assert shot("20,3", bonus | {"big_bonus": 1}, caliber="big")["rows"] == [24]
    assert shot("20,3", bonus | {"huge_bonus": 12}, caliber="huge")["rows"] == [35]
    assert shot("30,5", bonus, caliber="huge")["hits"] == 0
    assert shot("30,20,1", bonus, caliber="huge", range="close")["rows"] == [31]


def test_parry_and_placement():
    assert shot("30,10,2", {"parry": True}, weapon="knife", parried=True)["rows"] == [12]
    assert shot("30,2", {"parry": True}, parried=True)["rows"] == [32]
    assert shot("30,2,8", {"placement": True}, weapon="rebar")["rows"] == [38]


def test_wet_stops_at_100():
    result = shot("20,9", target_wet=95)
    assert (result["wet_gained"], result["target_wet"]) == (9, 100)


def test_graphic_wording_changes_no_number():
    plain, graphic = (attack("bigwet", score=44, dice="30,0", graphic=gore) for gore in (False, True))
    assert plain.result == graphic.result
    assert "Destroyed heart" in plain.log[-1]
    assert "heart bursts" in graphic.log[-1]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ({}, "score is missing"),
        ({"score": 44, "shots": 3}, "one attack at a time"),
        ({"score": 44, "aim": 1}, "sniper"),
        ({"score": 44, "range": 30}, "armory weapon"),
        ({"score": 44, "weapon": "knife", "range": 30}, "Close in"),
        ({"score": 44, "weapon": "pistle"}, "Did you mean 'pistol'"),
        ({"score": 44, "cover": "leg"}, "Did you mean 'legs'"),
        ({"score": 44, "skills": "cqc"}, "already includes"),
        ({"score": 44, "parried": True}, "parry=true"),
        ({"scor": 44}, "Did you mean 'score'"),
    ],
)
def test_refusals(flags, words):
    with pytest.raises(BadInput, match=words):
        attack("bigwet", **flags)


@pytest.mark.parametrize(
    "weapon",
    [
        {"weapon": "single"},
        {"weapon": "melee"},
        {"weapon": "automatic", "shots": 4},
        {"weapon": "shotgun", "shots": 2},
        {"weapon": "sniper", "aim": 2},
    ],
)
@settings(max_examples=6, derandomize=True, deadline=None)
@given(
    flags=st.fixed_dictionaries(
        {
            "score": st.integers(20, 80),
            "wet": st.integers(0, 19),
            "range": st.sampled_from(["close", "medium", "long"]),
            "caliber": st.sampled_from(["normal", "big", "huge"]),
            "cover": st.sampled_from(["", "head", "legs,torso"]),
            "thin_cover": st.sampled_from(["", "arms", "torso"]),
        }
    ),
    options=st.fixed_dictionaries(
        {"caliber": st.sampled_from(["off", "units", "bonus"])}
        | {name: st.booleans() for name in ("doubles", "placement", "repeat_wet")}
    ),
)
def test_played_solved_and_sampled_agree(weapon, flags, options):
    attack_agrees("bigwet", weapon | flags, options, runs=400)


@pytest.mark.parametrize(
    ("flags", "line"),
    [
        ({"dice": "40,9,5,9"}, "does not hit Target. (45, 49, 49; a hit is 7 to 44)"),
        ({"dice": "00,3,7,8", "cover": "legs"}, "cover is in the way. (3, 7, 8; a hit is 7 to 44)"),
        (
            {"dice": "40,4,4,4", "set": {"equal_hits": False, "wet_hits": True}},
            "Target. (44, 44, 44; a hit is 6 to 43)",
        ),
        ({"dice": "20,1,2,3", "wet": 44}, "(21, 22, 23; too wet to hit)"),
    ],
)
def test_a_miss_says_why(flags, line):
    outcome = attack("bigwet", **{"score": 44, "wet": 6, "weapon": "automatic"} | flags)
    assert outcome.log[-1].endswith(line)
    assert outcome.result["rows"] == []


@pytest.mark.parametrize(("shots", "lost"), [(4, ()), (5, ()), (3, (1,)), (2, (2, 2))])
def test_the_odds_without_repeat_wet_match_a_count_of_every_roll(shots, lost):
    # At score 2 only rows 1 and 2 hit, and 0 stands for the eight faces that miss.
    expected = Counter({0: 0.9})
    for faces in product((0, 1, 2), repeat=shots):
        wet = sum(row * min(faces.count(row), 2 - lost.count(row)) for row in (1, 2))
        expected[wet] += 0.1 * 8 ** faces.count(0) / 10**shots
    found = odds("bigwet", score=2, weapon="automatic", shots=shots, lost=lost, set={"repeat_wet": False})
    assert found.measures["wet_gained"] == pytest.approx(dict(expected))
