// Reading the caller's rows: statistics, conversion and transposition.
#pragma once

#include "simd/vector.hpp"

namespace pysvm::simd::PYSVM_TARGET {

template <class Body>
void with_values(const Matrix& matrix, Body body) {
  if (matrix.is_float32) {
    body(static_cast<const float*>(matrix.values));
  } else {
    body(static_cast<const double*>(matrix.values));
  }
}

inline Index stored_row(const Matrix& matrix, Index row) {
  return matrix.selection != nullptr ? matrix.selection[row] : row;
}

template <class T, class Source>
void load_row(const Source* __restrict source, const double* __restrict centre, Index features,
              T* __restrict out) {
  for (Index f = 0; f < features; ++f) out[f] = static_cast<T>(source[f] - centre[f]);
}

template <class T>
PYSVM_FLATTEN void load_rows(const Matrix& matrix, const Index* rows, const double* centre,
                             Slice slice, Tile<T> out) {
  with_values(matrix, [&](const auto* values) {
    for (Index k = 0; k < out.rows; ++k) {
      T* row = out.values + k * out.stride;
      for (Index f = out.columns - vector_bytes / size_of<T>; f < out.columns; f += lanes<T>) {
        Vector<T>(0).store_aligned(row + f);
      }
      const auto* source = values + stored_row(matrix, rows[k]) * matrix.columns;
      load_row(source + slice.first, centre + slice.first, slice.count, row);
    }
  });
}

template <class T>
PYSVM_FLATTEN void transpose(Tile<T> rows, T* out, Index stride) {
  // Square blocks in registers, by rounds of interleaving the first half with the second.
  constexpr int side = lanes<T>;
  for (Index row = 0; row < vector_bytes / size_of<T>; row += side) {
    for (Index f = 0; f < rows.columns; f += side) {
      Vector<T> block[side];
      unrolled<side>([&](int k) {
        block[k] = row + k < rows.rows ? load(rows.values + (row + k) * rows.stride + f) : T{0};
      });
      for (int round = 1; round < side; round *= 2) {
        Vector<T> mixed[side];
        unrolled<side / 2>([&](int k) {
          mixed[2 * k] = xsimd::zip_lo(block[k], block[k + side / 2]);
          mixed[2 * k + 1] = xsimd::zip_hi(block[k], block[k + side / 2]);
        });
        unrolled<side>([&](int k) { block[k] = mixed[k]; });
      }
      unrolled<side>([&](int k) {
        if (f + k < rows.columns) block[k].store_aligned(out + (f + k) * stride + row);
      });
    }
  }
}

PYSVM_FLATTEN inline void add_moments(const Matrix& matrix, Index first, Index last,
                                      const double* mean, Moments& moments) {
  using Doubles = Vector<double>;
  const auto add = [&](Index feature, double x) {
    if (x == 0) return;
    moments.sum[feature % Moments::lanes] += mean != nullptr ? (x - *mean) * (x - *mean) : x;
    moments.nonzeros[feature % Moments::lanes] += 1;
  };
  const auto add_dense = [&](const auto* row, Index length) {
    for (Index lane = 0; lane < Moments::lanes; lane += lanes<double>) {
      auto sum = Doubles::load_unaligned(moments.sum + lane);
      auto nonzeros = Doubles::load_unaligned(moments.nonzeros + lane);
      const Doubles centre(mean != nullptr ? *mean : 0.0);
      for (Index f = lane; f < length; f += Moments::lanes) {
        const auto x = Doubles::load_unaligned(row + f);
        const Doubles term = mean != nullptr ? (x - centre) * (x - centre) : x;
        sum += xsimd::select(x == 0.0, Doubles(0.0), term);
        nonzeros += xsimd::select(x == 0.0, Doubles(0.0), Doubles(1.0));
      }
      sum.store_unaligned(moments.sum + lane);
      nonzeros.store_unaligned(moments.nonzeros + lane);
    }
  };
  with_values(matrix, [&](const auto* values) {
    const Index whole = matrix.columns - matrix.columns % Moments::lanes;
    for (Index i = first; i < last; ++i) {
      const Index row = stored_row(matrix, i);
      if (matrix.offsets != nullptr) {
        for (Index k = matrix.offsets[row]; k < matrix.offsets[row + 1]; ++k) {
          add(matrix.features[k], values[k]);
        }
      } else {
        add_dense(values + row * matrix.columns, whole);
        for (Index f = whole; f < matrix.columns; ++f) add(f, values[row * matrix.columns + f]);
      }
    }
  });
}

}  // namespace pysvm::simd::PYSVM_TARGET
