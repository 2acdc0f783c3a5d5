// Passes over a tile.
#pragma once

#include "simd/vector.hpp"

namespace pysvm::simd::PYSVM_TARGET {

/// Replaces each vector of the tile by function(vector, row, column).
template <class T, class Function>
XSIMD_INLINE void transform(Tile<T> tile, Function function) {
  // The functions are long chains of dependent steps; working on several at once fills the pipes.
  constexpr int together = registers / 8;
  for (Index row = 0; row < tile.rows; ++row) {
    T* values = tile.values + row * tile.stride;
    Index column = 0;
    for (; column + together * lanes<T> <= tile.columns; column += together * lanes<T>) {
      Vector<T> results[together];
      unrolled<together>([&](int v) {
        const Index at = column + v * lanes<T>;
        results[v] = function(load(values + at), row, at);
      });
      unrolled<together>([&](int v) { results[v].store_aligned(values + column + v * lanes<T>); });
    }
    for (; column < tile.columns; column += lanes<T>) {
      function(load(values + column), row, column).store_aligned(values + column);
    }
  }
}

template <class T>
PYSVM_FLATTEN T largest_exponent(Tile<T> tile, T scale, const T* row_terms, const T* column_terms) {
  Vector<T> largest(-infinite<T>);
  for (Index row = 0; row < tile.rows; ++row) {
    const T* dots = tile.values + row * tile.stride;
    Vector<T> in_row(-infinite<T>);
    for (Index j = 0; j < tile.columns; j += lanes<T>) {
      in_row =
          xsimd::max(in_row, xsimd::fms(load(dots + j), Vector<T>(scale), load(column_terms + j)));
    }
    largest = xsimd::max(largest, in_row - row_terms[row]);
  }
  return xsimd::reduce_max(largest);
}

template <class T>
void copy_rows(Tile<T> tile, T* const* out, Index column) {
  for (Index k = 0; k < tile.rows; ++k) {
    const T* source = tile.values + k * tile.stride;
    T* target = out[k] + column;
    for (Index j = 0; j < tile.columns; j += lanes<T>) load(source + j).store_aligned(target + j);
  }
}

}  // namespace pysvm::simd::PYSVM_TARGET
