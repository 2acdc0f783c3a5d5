// Dot products of rows with packed columns: the register-tiled inner loops.
//
// Every product is summed in one lane, feature by feature. Its bits therefore do not depend on
// where in a tile it falls, or on which of its two points is the row.
#pragma once

#include "simd/vector.hpp"

namespace pysvm::simd::PYSVM_TARGET {

/// 6 rows by 4 vectors (2 with 16 registers) leaves just enough registers for the operands.
inline constexpr int block_rows = 6;
inline constexpr int block_vectors = registers / 8;

/// Calls body(first value, distance between features, first column, vectors) on strips of
/// at most Most vectors that together cover the panels.
template <int Most, class T, class Body>
void for_each_strip(Panels<T> panels, Body body) {
  for (Index first = 0; first < panels.columns; first += panel_width<T>) {
    const Index width = smaller(panel_width<T>, panels.columns - first);
    const T* panel = panels.values + first * panels.features + panels.used.first * width;
    for (Index column = 0; column < width; column += Most * lanes<T>) {
      with_constant<Most>((width - column) / lanes<T>, [&](auto vectors) {
        body(panel + column, width, first + column, vectors);
      });
    }
  }
}

template <int Rows, int Vectors, class T>
PYSVM_FLATTEN void dense_block(const T* rows, Index row_stride, const T* strip, Index width,
                               Index features, T* out, Index out_stride, bool add) {
  Vector<T> sums[Rows][Vectors];
  unrolled<Rows>([&](int r) { unrolled<Vectors>([&](int v) { sums[r][v] = T{0}; }); });
  for (Index f = 0; f < features; ++f, strip += width) {
    Vector<T> columns[Vectors];
    unrolled<Vectors>([&](int v) { columns[v] = load(strip + v * lanes<T>); });
    unrolled<Rows>([&](int r) {
      const Vector<T> value(rows[r * row_stride + f]);
      unrolled<Vectors>([&](int v) { sums[r][v] = xsimd::fma(value, columns[v], sums[r][v]); });
    });
  }
  const auto each_sum = [&](auto visit) {
    unrolled<Rows>([&](int r) {
      unrolled<Vectors>([&](int v) { visit(sums[r][v], out + r * out_stride + v * lanes<T>); });
    });
  };
  if (add) each_sum([](Vector<T>& sum, const T* target) { sum += load(target); });
  each_sum([](Vector<T>& sum, T* target) { sum.store_aligned(target); });
}

template <class T>
void dense_dots(Tile<T> rows, Panels<T> columns, Tile<T> out, bool add) {
  for_each_strip<block_vectors>(
      columns, [&](const T* strip, Index width, Index column, auto vectors) {
        constexpr int strip_vectors = decltype(vectors)::value;
        for (Index f = 0; f < columns.used.count; f += dot_run) {
          for (Index row = 0; row < out.rows; row += block_rows) {
            with_constant<block_rows>(out.rows - row, [&](auto height) {
              dense_block<decltype(height)::value, strip_vectors>(
                  rows.values + row * rows.stride + f, rows.stride, strip + f * width, width,
                  smaller(dot_run, columns.used.count - f), out.values + row * out.stride + column,
                  out.stride, add || f > 0);
            });
          }
        }
      });
}

template <int Vectors, class T>
PYSVM_FLATTEN void sparse_block(SparseTile<T> rows, const T* strip, Index width, Tile<T> out,
                                Index column) {
  for (Index row = 0; row < out.rows; ++row) {
    Vector<T> sums[Vectors];
    unrolled<Vectors>([&](int v) { sums[v] = T{0}; });
    for (Index k = rows.offsets[row], end = rows.offsets[row + 1]; k < end; ++k) {
      const Vector<T> value(rows.values[k]);
      const T* feature = strip + rows.features[k] * width;
      unrolled<Vectors>(
          [&](int v) { sums[v] = xsimd::fma(value, load(feature + v * lanes<T>), sums[v]); });
    }
    T* target = out.values + row * out.stride + column;
    unrolled<Vectors>([&](int v) { sums[v].store_aligned(target + v * lanes<T>); });
  }
}

template <class T>
void sparse_dots(SparseTile<T> rows, Panels<T> columns, Tile<T> out) {
  constexpr int most_vectors = lanes<T> * 8 <= panel_width<T> ? 8 : 4;
  for_each_strip<most_vectors>(
      columns, [&](const T* strip, Index width, Index column, auto vectors) {
        sparse_block<decltype(vectors)::value>(rows, strip, width, out, column);
      });
}

}  // namespace pysvm::simd::PYSVM_TARGET
