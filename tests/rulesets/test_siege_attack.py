"""One SIEGE attack, with typed dice and values worked by hand."""

import pytest
from helpers import cli_json, refusal

import powderburn
from powderburn import conformance

CLASS = "--set=locations=class"
# The article's chart: name, penalty, multiplier, and the chance of a permanent injury.
CHART = [
    ("head", -5, 3, 0.6),
    ("heart", -5, 3, 0),
    ("lungs", -3, 2, 0),
    ("guts", -3, 1, 0),
    ("thigh", -3, 1, 0),
    ("knee", -5, 1, 0.75),
    ("lower_leg", -4, 1, 0.2),
    ("foot", -5, 1, 0),
    ("shoulder", -4, 2, 0),
    ("elbow", -5, 2, 0.6),
    ("lower_arm", -4, 2, 0.2),
    ("hand", -5, 2, 0.2),
]


def attack(flags):
    return cli_json(f"attack siege --bonus=3 --ac=14 --seed=1 {flags}")


def blow(flags):
    result = attack(flags)["result"]
    return (result["location"], result["damage"]) if result["hit"] else None


@pytest.mark.parametrize(("face", "row"), list(enumerate(CHART, 1)))
def test_each_location(face, row):
    name, penalty, multiplier, permanent = row
    assert blow(f"--dice=20,{face},7") == (name, 7 * multiplier)
    assert blow(f"--called={name} --damage=9d9 --dice={11 - penalty},5") == (name, 5 * multiplier)
    assert blow(f"--called={name} --dice={10 - penalty}") is None
    odds = powderburn.odds("siege", ac=0, bonus=9, called=name).measures
    assert odds["permanent"].get(True, 0) == pytest.approx(0.95 * permanent)


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("--dice=10", None),
        ("--dice=11,8", ("none", 8)),
        ("--dice=11 --set=equal_hits=false", None),
        ("--dice=12,8 --set=equal_hits=false", ("none", 8)),
        ("--ac=0 --dice=1", None),
        ("--ac=0 --dice=1,2 --set=naturals=false", ("none", 2)),
        ("--ac=40 --dice=20,5,2", ("thigh", 2)),
        ("--ac=40 --dice=20 --set=naturals=false", None),
        ("--cover --dice=14", None),
        ("--cover --dice=15,1", ("none", 1)),
        ("--cover --dice=12,1 --set=cover=1", ("none", 1)),
        ("--dice=19,6", ("none", 6)),
        ("--dice=20,6 --set=locations=off", ("none", 6)),
        ("--dice=11,3,6 --set=locations=always", ("lungs", 12)),
        ("--damage=2d6+1 --dice=20,3,2,3", ("lungs", 12)),
        ("--damage=1d4-3 --dice=20,3,1", ("lungs", 0)),
        ("--called=lungs --dice=20,4", ("lungs", 8)),
        ("--called=lungs --dice=14,4 --set=locations=off", ("lungs", 8)),
        ("--called=lungs --dice=14,9 --set=called_damage=1d10", ("lungs", 18)),
        ("--called=lungs --dice=12,4 --set=hit_locations.lungs.penalty=-1", ("lungs", 8)),
        ("--dice=20,4,5 --set=hit_locations.guts.multiplier=4", ("guts", 20)),
    ],
)
def test_hitting_and_placing(flags, expected):
    assert blow(flags) == expected


@pytest.mark.parametrize(
    ("weapon", "least", "most"),
    [
        ("pistol", 1, 8),
        ("heavy pistol", 1, 10),
        ("rifle", 2, 12),
        ("shotgun", 3, 12),
        ("knife", 1, 4),
        ("sword", 1, 8),
        ("bow", 1, 6),
    ],
)
def test_the_armory(weapon, least, most):
    damage = powderburn.odds("siege", ac=10, weapon=weapon, set={"locations": "off"}).measures["damage"]
    assert list(damage) == [0, *range(least, most + 1)]


@pytest.mark.parametrize(
    ("flags", "words", "permanent"),
    [
        ("--called=head --dice=20,1,50,50,60,20", "head: blind in one eye, for good.", True),
        ("--called=head --dice=20,1,50,51,61,20", "head: blind.", False),
        ("--called=head --dice=20,1,51,50,61,20", "head: deaf in one ear.", False),
        ("--called=head --dice=20,1,51,51,61,19,3", "head: deaf, knocked out.", False),
        ("--called=head --dice=20,1,90,90,61,20 --set=blind_chance=90 --set=partial_chance=90", "one eye.", False),
        ("--called=knee --dice=20,1,75,50", "left knee: knocked down, cannot walk unaided, for good.", True),
        ("--called=knee --dice=20,1,76,51", "right knee: knocked down, cannot walk unaided.", False),
        ("--called=knee --dice=20,1,75,50 --set=lasting=false", "unaided, weeks to heal.", False),
        ("--called=lower_leg --dice=20,1,20,1", "cannot walk unaided, for good.", True),
        ("--called=lower_leg --dice=20,1,21,1", "bone broken.", False),
        ("--called=lower_leg --dice=20,1,50,1", "bone broken.", False),
        ("--called=lower_leg --dice=20,1,51,1", "lower leg: limping.", False),
        ("--called=shoulder --dice=20,1,5,1", "shoulder: knocked down, artery cut, fighting for breath.", False),
        ("--called=shoulder --dice=20,1,5,1 --set=artery=guts", "shoulder: artery cut, poisoned.", False),
        ("--called=shoulder --dice=20,1,6,1", "shoulder: arm useless.", False),
        ("--called=elbow --dice=20,1,19,60,1", "elbow: arm useless, for good.", True),
        ("--called=elbow --dice=20,1,18,61,1,6", "elbow: arm useless, knocked out.", False),
        ("--called=hand --dice=20,1,5,20,1", "fighting for breath, arm useless, for good.", True),
        ("--called=hand --dice=20,1,5,51,1", "fighting for breath.", False),
        ("--called=lower_arm --dice=20,1,6,50,1", "lower arm: arm useless, bone broken.", False),
    ],
)
def test_effects_are_rolled_in_the_rows_order(flags, words, permanent):
    outcome = attack(flags)
    assert any(words in line for line in outcome["log"])
    assert outcome["result"]["permanent"] is permanent
    assert {roll["source"] for roll in outcome["rolls"]} == {"typed"}


@pytest.mark.parametrize(
    ("flags", "needs"),
    [
        ("", 18 + 6 - 5),
        ("--target-prime", 12 + 6 - 5),
        ("--set=other_base=16", 16 + 6 - 5),
        ("--target-prime --set=prime_base=10", 10 + 6 - 5),
        ("--set=saves=amazing", 15 + 6 - 5),
        ("--set=saves=amazing --target-prime", 15 + 6 - 5 - 5),
        ("--set=saves=amazing --target-prime --set=amazing_base=14 --set=amazing_prime=2", 14 + 6 - 5 - 2),
        ("--set=difficulty=literal", 18 + (10 - 6) - 5),
    ],
)
def test_the_knockout_save_is_at_the_damage_dealt(flags, needs):
    heart = f"--called=heart --target-save=5 {flags} --dice=20,2"
    assert "knockout_minutes" not in attack(f"{heart},{needs}")["result"]
    assert attack(f"{heart},{needs - 1},4")["result"]["knockout_minutes"] == 40


@pytest.mark.parametrize("name", ["fighter", "barbarian", "ranger", "knight", "gumshoe", "raider"])
def test_fighter_types_may_roll_on_a_natural_20(name):
    flags = f"{CLASS} --character-class={name}"
    assert blow(f"{flags} --dice=20,3,4") == ("lungs", 8)
    assert blow(f"{flags} --dice=19,4") == blow(f"{flags} --pick=none --dice=20,4") == ("none", 4)


@pytest.mark.parametrize("name", ["monk", "pugilist", "rogue", "hooligan", "assassin", "other"])
def test_other_classes_get_nothing_from_a_natural_20(name):
    assert blow(f"{CLASS} --character-class={name} --dice=20,4") == ("none", 4)


@pytest.mark.parametrize("name", ["monk", "pugilist"])
def test_a_stun_may_be_given_up_to_pick_a_location(name):
    flags = f"{CLASS} --character-class={name} --special=stun"
    picked = attack(f"{flags} --pick=lungs --dice=11,4")["result"]
    assert picked == {"hit": True, "location": "lungs", "damage": 8, "permanent": False}
    assert blow(f"{flags} --dice=11,4") == ("heart", 12)
    assert attack(f"{flags} --pick=none --dice=11,4,3")["result"]["stun_rounds"] == 3


@pytest.mark.parametrize("name", ["rogue", "hooligan", "assassin"])
@pytest.mark.parametrize("special", ["sneak", "back", "death"])
def test_extra_damage_may_be_given_up_to_roll_a_location(name, special):
    flags = f"--character-class={name} --special={special} --extra-damage=1d6+4"
    assert blow(f"{flags} {CLASS} --pick=roll --dice=11,3,4") == ("lungs", 8)
    assert blow(f"{flags} {CLASS} --pick=none --dice=11,4,2") == blow(f"{flags} --dice=11,4,2") == ("none", 10)
    assert blow(f"{flags} --dice=20,3,4,2") == ("lungs", 14)


def test_only_an_assassins_death_attack_picks():
    assert blow(f"{CLASS} --character-class=assassin --special=death --pick=guts --dice=11,4") == ("guts", 4)
    for who in ("--character-class=rogue --special=death", "--character-class=assassin --special=back"):
        assert "pick" in refusal(f"attack siege --ac=14 {CLASS} {who} --pick=guts")


@pytest.mark.parametrize(
    ("flags", "named"),
    [
        ("--called=head --set=called_shots=false", "called_shots"),
        ("--special=stun", "monk"),
        ("--extra-damage=4", "sneak"),
        ("--character-class=rogue --special=sneak --called=head", "one or the other"),
        ("--pick=roll", "locations=class"),
        ("--set=artery=spleen", "lungs"),
        ("--set=dying_at=-11", "dead_at"),
        ("--set=hit_locations.knee.useless=true", "only an arm"),
        ("--set=hit_locations.knee.roll=5-6", "overlap"),
    ],
)
def test_refusals(flags, named):
    assert named in refusal(f"attack siege --ac=14 {flags}")


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ({}, {"locations": "always"}),
        ({}, {"locations": "off"}),
        ({"called": "hand"}, {"lasting": False}),
        ({}, {"locations": "class"}),
        ({"character_class": "monk", "special": "stun"}, {"locations": "class"}),
        ({"character_class": "rogue", "special": "back", "extra_damage": "1d6"}, {"locations": "class"}),
    ],
)
def test_the_interpreters_agree(flags, options):
    conformance.attack_agrees("siege", {"bonus": 5, "ac": 12} | flags, options, runs=600)
