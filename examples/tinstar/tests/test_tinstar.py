import pytest

import powderburn
from powderburn.conformance import CHECKS


@pytest.mark.parametrize("check", CHECKS)
def test_conforms(check):
    check("tinstar")


def test_a_shot_that_just_reaches_the_head():
    assert powderburn.attack("tinstar", aim=1, dice="3,4,6").result == {"hit": True, "loss": 4}


def test_cover_leaves_six_rolls_in_thirty_six():
    assert powderburn.odds("tinstar", covered=True).measures["hit"][True] == pytest.approx(6 / 36)
