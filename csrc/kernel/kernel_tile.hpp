// A tile of dot products, with all that a kernel function may need to turn them into its values.
#pragma once

#include "data/points.hpp"
#include "kernel/kernel.hpp"

namespace pysvm {

template <class T>
struct KernelTile {
  const KernelParameters& parameters;
  simd::Tile<T> values;
  const Points& row_points;
  IndexSpan rows;
  const Points& column_points;
  IndexSpan columns;  ///< Without the padding.
  // For a function that uses norms: each point's term, and a bound on u.u + v.v.
  const T* row_terms;
  const T* column_terms;
  double largest_norms;
};

}  // namespace pysvm
