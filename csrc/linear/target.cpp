// Gathers the loops. Compiled once for each instruction set, under the rules of simd/vector.hpp.
#include "linear/row_loops.hpp"
#include "linear/tube_loops.hpp"

namespace pysvm::simd::PYSVM_TARGET {

constexpr linear::Loops linear_loops{
    .survey = survey_rows,
    .project = project_rows,
    .dot = dot_row,
    .add = add_to_sum,
    .add_one = add_row,
    .respond = respond,
    .along = along,
    .measure = measure,
};

}  // namespace pysvm::simd::PYSVM_TARGET
