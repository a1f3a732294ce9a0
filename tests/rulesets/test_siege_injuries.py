"""SIEGE injuries to limbs and senses, from the hit to recovery."""

import pytest
from rulesets.siege_helpers import (
    DAY,
    HOUR,
    MINUTE,
    WEEK,
    attack_needs,
    hp,
    pace,
    save_needs,
    shot_in,
    timers,
)

from powderburn.core.errors import BadInput


@pytest.mark.parametrize(("location", "dice"), [("thigh", "1 1"), ("lower_leg", "1 51 1")])
def test_a_leg_wound_halves_speed_until_weeks_after_treatment(location, dice):
    game = shot_in(location, dice, pace=12)
    game.wait(10 * WEEK)
    game.act(0, "treat", "2", target=1)
    game.wait(2 * WEEK - 1)
    assert pace(game) == [6, 0]
    game.wait(1)
    assert pace(game) == [12, 24]


def test_a_ruined_knee_needs_aid_and_then_a_replacement():
    game = shot_in("knee", "1 75 1", pace=12)
    game.act(1, "get_up")
    assert (pace(game), game[1].maimed) == ([0, 0], True)
    game.act(1, "crutches")
    game.wait(50 * WEEK)
    assert pace(game) == [4, 0]
    with pytest.raises(BadInput, match="no limb"):
        game.act(1, "prosthetic", side="right")
    game.act(1, "prosthetic", location="knee", side="left")
    assert (pace(game), game[1].maimed) == ([12, 24], False)


@pytest.mark.parametrize(("options", "weeks"), [({}, 6), ({"lasting_weeks": 2}, 2)])
def test_without_lasting_injuries_a_lost_limb_heals(options, weeks):
    game = shot_in("hand", "1 99 20 99", lasting=False, **options)
    game.wait(weeks * WEEK - 1)
    assert (attack_needs(game), game[1].maimed) == (13, False)
    game.wait(1)
    assert attack_needs(game) == 10


@pytest.mark.parametrize(("options", "weeks"), [({}, 6), ({"bone_weeks": 8}, 8)])
def test_a_broken_leg_means_crutches(options, weeks):
    game = shot_in("lower_leg", "1 50 1", **options)
    game.act(0, "treat", target=1)
    assert pace(game) == [0, 0]
    game.act(1, "crutches")
    game.wait(weeks * WEEK - 1)
    assert pace(game) == [5, 0]
    game.wait(1)
    assert (pace(game), game[1].state.aided) == ([10, 20], False)


def test_a_foot_wound_takes_a_save_to_stand():
    game = shot_in("foot", "1 1")
    game.act(1, "get_up", "11")
    assert (pace(game), attack_needs(game)) == ([0, 0], 12)
    game.act(1, "get_up", "12")
    assert (pace(game), attack_needs(game)) == ([5, 0], 10)
    game.act(0, "treat", "1", target=1)
    game.wait(WEEK)
    assert pace(game) == [10, 20]


@pytest.mark.parametrize(
    ("location", "dice"),
    [("shoulder", "1 6 99"), ("elbow", "1 20 61 99"), ("lower_arm", "1 6 51 99"), ("hand", "1 6 51 99")],
)
def test_an_arm_is_useless_then_weak_then_well(location, dice):
    game = shot_in(location, dice, off_hand=-7)
    assert attack_needs(game) == 17
    with pytest.raises(BadInput, match="right arm is useless"):
        game.act(1, "save", arm="right")
    game.act(0, "treat", "3", target=1)
    game.wait(3 * WEEK - 1)
    assert (attack_needs(game), save_needs(game, arm="both"), save_needs(game, arm="left")) == (15, 12, 7)
    game.wait(1)
    assert (attack_needs(game), save_needs(game, arm="right")) == (10, 7)


def test_a_broken_arm_stays_useless_after_treatment():
    game = shot_in("lower_arm", "1 6 50 99")
    game.act(0, "treat", target=1)
    game.wait(6 * WEEK - 1)
    assert attack_needs(game) == 13
    game.wait(1)
    assert attack_needs(game) == 10


def test_an_artery_is_a_lung_wound_instead():
    game = shot_in("shoulder", "1 5 99")
    game.act(1, "get_up")
    assert (timers(game), attack_needs(game)) == ({"lungs": MINUTE}, 10)
    broken = shot_in("hand", "1 5 50 99")
    broken.act(1, "get_up")
    assert (timers(broken), attack_needs(broken)) == ({"lungs": MINUTE}, 13)


def test_a_fresh_wound_reopens_one_that_is_healing():
    game = shot_in("thigh", "1 1")
    game.act(0, "treat", "1", target=1)
    game.wait(6 * DAY)
    game.act(0, "attack", "19 1 1", target=1, called="thigh")
    game.wait(9 * WEEK)
    assert pace(game) == [5, 0]


@pytest.mark.parametrize(
    ("location", "dice", "keys", "options", "needs"),
    [
        ("head", "1 1 99 99 20", {}, {}, 20),
        ("head", "1 1 99 99 20", {}, {"blind": -4}, 14),
        ("head", "1 99 99 99 20", {}, {}, 10),
        ("lungs", "1", {}, {"prone": -6}, 16),
        ("shoulder", "1 99 99", {"hand": "left"}, {}, 10),
    ],
)
def test_what_hinders_an_attack(location, dice, keys, options, needs):
    assert attack_needs(shot_in(location, dice, b=keys, **options)) == needs


def test_a_weak_arm_is_an_option():
    game = shot_in("shoulder", "1 99 99", weak_arm=-1)
    game.act(1, "doctor", "1")
    assert attack_needs(game) == 11


def test_passing_blindness_heals_and_permanent_blindness_does_not():
    passing, lasting = shot_in("head", "1 1 99 61 20"), shot_in("head", "1 1 99 60 20")
    passing.act(0, "treat", "6", target=1)
    for game in (passing, lasting):
        game.wait(6 * WEEK)
    assert (attack_needs(passing), attack_needs(lasting), lasting[1].maimed) == (10, 20, True)
    with pytest.raises(BadInput, match="not open"):
        lasting.act(1, "prosthetic")


def test_a_house_rule_gives_the_thigh_a_clock():
    game = shot_in("thigh", "1 1", **{"hit_locations.thigh.clock": "heart"})
    game.wait(10, "4")
    game.act(0, "treat", "2", target=1)
    game.wait(HOUR)
    assert (hp(game), pace(game)) == (15, [5, 0])
