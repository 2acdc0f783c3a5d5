// Moving the caller's rows into tiles and panels.
#pragma once

#include "simd/vector.hpp"

namespace pysvm::simd::PYSVM_TARGET {

template <int Count, class T, class Source>
void load_run(const Source* __restrict source, const double* __restrict centre, T* __restrict out) {
  for (int f = 0; f < Count; ++f) out[f] = static_cast<T>(source[f] - centre[f]);
}

/// In runs of a fixed length, of which the last overlaps the one before. That spares short rows
/// the scalar loops at their ends. `next` is a row that will soon be wanted.
template <int Run = 16, class T, class Source>
void load_row(const Source* source, const Source* next, const double* centre, Index features,
              T* out) {
  if constexpr (Run > 1) {
    if (features < Run) return load_row<Run / 2>(source, next, centre, features, out);
  }
  const auto run_at = [&](Index f) {
    for (Index line = 0; line < Run; line += vector_bytes / size_of<Source>) {
      PYSVM_PREFETCH(next + f + line);
    }
    load_run<Run>(source + f, centre + f, out + f);
  };
  for (Index f = 0; f + Run < features; f += Run) run_at(f);
  run_at(features - Run);
}

template <class T>
PYSVM_FLATTEN void load_rows(const Matrix& view, const Place* rows, const double* centre,
                             Slice slice, Tile<T> tile) {
  // Vector stores may alias anything, so only local copies stay in registers.
  const Matrix matrix = view;
  const Tile<T> out = tile;
  visit_values(matrix.element, matrix.values, [&](const auto* values) {
    const auto source_of = [&](Index k) {
      return values + stored_row(matrix, rows[k]) * matrix.columns + slice.first;
    };
    for (Index k = 0; k < out.rows; ++k) {
      T* row = out.values + k * out.stride;
      for (Index f = out.columns - vector_bytes / size_of<T>; f < out.columns; f += lanes<T>) {
        Vector<T>(0).store_aligned(row + f);
      }
      load_row(source_of(k), source_of(smaller(k + 2, out.rows - 1)), centre + slice.first,
               slice.count, row);
    }
  });
}

template <class T>
void load_sparse_step(const Feature* __restrict features, const double* __restrict values,
                      Feature* __restrict out_features, T* __restrict out_values) {
  for (Index k = 0; k < sparse_step; ++k) out_features[k] = features[k];
  for (Index k = 0; k < sparse_step; ++k) out_values[k] = static_cast<T>(values[k]);
}

/// What a step copies beyond its row's end, the next row overwrites.
template <class T>
PYSVM_FLATTEN void load_sparse_rows(const Matrix& view, const Place* rows, Index count,
                                    const Index* offsets, Feature* features, T* values) {
  const Matrix matrix = view;
  for (Index k = 0; k < count; ++k) {
    const Index shift = matrix.offsets[rows[k]] - offsets[k];
    for (Index at = offsets[k], end = offsets[k + 1]; at < end; at += sparse_step) {
      load_sparse_step(matrix.features + at + shift,
                       static_cast<const double*>(matrix.values) + at + shift, features + at,
                       values + at);
    }
  }
}

/// Lanes in runs of a power of two: the same lane of the neighbouring run, and the odd runs.
template <std::size_t Run>
struct Neighbours {
  static constexpr std::size_t get(std::size_t lane, std::size_t /*size*/) { return lane ^ Run; }
};
template <std::size_t Run>
struct OddRuns {
  static constexpr bool get(std::size_t lane, std::size_t /*size*/) { return (lane & Run) != 0; }
};

/// Transposes a square in registers, by swapping the corners of squares of two, four and so on.
/// For AVX-512, xsimd 14's own transpose is scalar, and its two-source shuffle can be wrong.
template <int Run = 1, class T>
void transpose_square(Vector<T>* rows) {
  constexpr auto across =
      xsimd::make_batch_constant<xsimd::as_unsigned_integer_t<T>, Neighbours<Run>>();
  constexpr auto odd = xsimd::make_batch_bool_constant<T, OddRuns<Run>>();
  unrolled<lanes<T>>([&](int k) {
    if (k / Run % 2 == 1) return;
    const Vector<T> upper = rows[k];
    rows[k] = xsimd::select(odd, xsimd::swizzle(rows[k + Run], across), upper);
    rows[k + Run] = xsimd::select(odd, rows[k + Run], xsimd::swizzle(upper, across));
  });
  if constexpr (2 * Run < lanes<T>) transpose_square<2 * Run>(rows);
}

template <class T>
PYSVM_FLATTEN void transpose(Tile<T> rows, T* out, Index stride) {
  constexpr int side = lanes<T>;
  for (Index row = 0; row < vector_bytes / size_of<T>; row += side) {
    for (Index f = 0; f < rows.columns; f += side) {
      Vector<T> block[side];
      unrolled<side>([&](int k) {
        block[k] = row + k < rows.rows ? load(rows.values + (row + k) * rows.stride + f) : T{0};
      });
      transpose_square(block);
      unrolled<side>([&](int k) {
        if (f + k < rows.columns) block[k].store_aligned(out + (f + k) * stride + row);
      });
    }
  }
}

}  // namespace pysvm::simd::PYSVM_TARGET
