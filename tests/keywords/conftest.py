import pytest


@pytest.fixture
def boot(boot, back_end):
    """Every test here runs on both back ends."""
    return lambda *args, **options: back_end(boot(*args, **options))
