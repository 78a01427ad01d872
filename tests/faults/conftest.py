import pytest

pytest.register_assert_rewrite("tests.support.faults")

from tests.support.faults.jobs import scene  # noqa: E402

__all__ = ["scene"]
