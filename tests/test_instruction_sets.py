"""Every instruction set that this processor has. `.ci/extended simd` tries them harder."""

import pytest
from processes import python, run_code, unsanitized

from pysvm import _core


@unsanitized
@pytest.mark.parametrize("target", [t for t in _core.simd_targets if t != _core.simd_target])
def test_the_other_instruction_sets_reach_the_optimum(target):
    output = run_code(
        """
        from linear_problems import assert_certified
        from reference import assert_optimal

        for name in NAMES:
            X, y = sample(name, 1500, 21)
            assert_optimal(make(name).fit(X, y), X, y)
        for name in ("LinearSVC", "LinearSVR"):
            X, y = sample(name, 1501, 21, classes=3)
            assert_certified(make(name).fit(X, y), X, y)
        print(pysvm._core.simd_target)
        """,
        PYSVM_SIMD=target,
    )
    assert output.strip() == target


def test_an_unknown_instruction_set_is_refused_by_name():
    code = "try:\n import pysvm\nexcept ImportError as error:\n print(error)"
    assert "PYSVM_SIMD=vax" in python("-c", code, PYSVM_SIMD="vax")
