import pytest

from powderburn import registry
from powderburn.conformance import CHECKS


@pytest.mark.parametrize("check", CHECKS)
@pytest.mark.parametrize("name", registry.names())
def test_conforms(name, check):
    check(name)
