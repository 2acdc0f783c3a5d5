// The vector loops that turn dot products into kernel values: a set for each instruction set.
#pragma once

#include "kernel/functions/all.hpp"

namespace pysvm {

template <class T>
using Map = void (*)(simd::Tile<T> tile, MapConstants<T> constants, const T* row_terms,
                     const T* column_terms);

struct Maps {
  Map<float> float32;
  Map<double> float64;

  Map<float> for_type(float /*type*/) const { return float32; }
  Map<double> for_type(double /*type*/) const { return float64; }
};

struct AllMaps {
  Maps of_function[functions::count];
};

#define PYSVM_DECLARE_MAPS(set) \
  namespace simd::set {         \
  extern const AllMaps maps;    \
  }
PYSVM_EACH_TARGET(PYSVM_DECLARE_MAPS)

}  // namespace pysvm
