// Compiled once for each instruction set, under the rules of simd/vector.hpp.
#include "kernel/maps.hpp"

#include "simd/tiles.hpp"

namespace pysvm::simd::PYSVM_TARGET {
namespace {

template <class Function, class T>
PYSVM_FLATTEN void map(Tile<T> tile, MapConstants<T> constants, const T* row_terms,
                       const T* column_terms) {
  transform(tile, [=](Vector<T> dot, [[maybe_unused]] Index row, [[maybe_unused]] Index column) {
    if constexpr (Function::uses_norms) {
      return Function::map(dot, constants, Vector<T>(row_terms[row]), load(column_terms + column));
    } else {
      return Function::map(dot, constants);
    }
  });
}

template <class... Functions>
constexpr AllMaps gather(std::tuple<Functions...> /*functions*/) {
  return {{Maps{map<Functions, float>, map<Functions, double>}...}};
}

}  // namespace

constexpr AllMaps maps = gather(functions::All());

}  // namespace pysvm::simd::PYSVM_TARGET
