"""Every instruction set that this processor has."""

import pytest
from processes import python, run_code, unsanitized

from pysvm import _core


@unsanitized
@pytest.mark.parametrize("target", [t for t in _core.simd_targets if t != _core.simd_target])
def test_solver_tests_pass_on_the_other_instruction_sets(target):
    assert run_code("print(pysvm._core.simd_target)", PYSVM_SIMD=target).strip() == target
    files = "test_solver.py", "test_linear_optimum.py"
    report = python("-m", "pytest", "-q", *files, PYSVM_SIMD=target)
    assert " passed" in report


def test_an_unknown_instruction_set_is_refused_by_name():
    code = "try:\n import pysvm\nexcept ImportError as error:\n print(error)"
    assert "PYSVM_SIMD=vax" in python("-c", code, PYSVM_SIMD="vax")
