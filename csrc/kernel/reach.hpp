// How far a narrow kernel reaches, and whether that leaves out much of some data.
#pragma once

#include "data/cut.hpp"
#include "data/survey.hpp"
#include "kernel/kernel.hpp"

namespace pysvm {

/// Kernel values below this may be left out. Each counts at this size in the bound.
template <class T>
inline constexpr double negligible_value = std::is_same_v<T, float> ? 4e-9 : 1e-20;

/// For a tree of columns, or of a sample in which each stands for `thinning` of them.
LeafShape shape_of_columns(double squared_reach, Index thinning = 1);

/// Whether sums over the rows of a matrix would leave out enough to repay finding what.
bool is_local(const Kernel& kernel, const Matrix& matrix, Team& team);

/// The survey with its far share, for the most demanding of some kernels.
Survey with_far_share(Survey survey, const Matrix& matrix, std::span<const Kernel> kernels);

}  // namespace pysvm
