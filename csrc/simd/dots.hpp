// Dot products of rows with packed columns: the register-tiled inner loops.
//
// Every product is summed in one lane, feature by feature. Its bits therefore do not depend on
// where in a tile it falls.
#pragma once

#include "simd/pair_terms.hpp"

namespace pysvm::simd::PYSVM_TARGET {

/// 6 rows by 4 vectors (2 with 16 registers) leaves just enough registers for the operands.
inline constexpr int block_vectors = registers / 8;
/// A single row needs more, so that no sum has to wait for its last addition.
template <class T>
inline constexpr int row_vectors = lanes<T> * 8 <= panel_width<T> ? 8 : 4;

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

inline std::uint8_t* list_at(FeatureLists lists, Index row, Index feature) {
  return lists.bytes +
         (row / block_rows * lists.runs + feature / dot_run) * FeatureLists::list_bytes;
}

template <class T>
PYSVM_FLATTEN Index list_features(Tile<T> rows, Index first, Index last, FeatureLists lists) {
  Index listed = 0;
  for (Index top = first; top < last; top += block_rows) {
    for (Index start = 0; start < rows.columns; start += dot_run) {
      std::uint8_t* const list = list_at(lists, top, start);
      Index count = 0;
      for (Index f = 0; f < smaller(dot_run, rows.columns - start); f += lanes<T>) {
        xsimd::batch_bool<T> is_used(false);
        for (Index row = top; row < smaller(top + block_rows, last); ++row) {
          is_used |= load(rows.values + row * rows.stride + start + f) != T{0};
        }
        const std::uint64_t used = is_used.mask();
        unrolled<lanes<T>>([&](int lane) {
          list[1 + count] = static_cast<std::uint8_t>(f + lane);
          count += static_cast<Index>(used >> lane & 1U);
        });
      }
      list[0] = static_cast<std::uint8_t>(count);
      listed += count;
    }
  }
  return listed;
}

/// Stands for a list that has all the features.
struct EveryFeature {
  Index operator[](Index k) const { return k; }
};

template <class Term, int Rows, int Vectors, class T, class List>
PYSVM_FLATTEN void dense_block(const T* rows, Index row_stride, const T* strip, Index width,
                               List features, Index count, T* out, Index out_stride, bool add) {
  Vector<T> sums[Rows][Vectors];
  unrolled<Rows>([&](int r) { unrolled<Vectors>([&](int v) { sums[r][v] = T{0}; }); });
  for (Index k = 0; k < count; ++k) {
    const Index f = features[k];
    Vector<T> columns[Vectors];
    unrolled<Vectors>([&](int v) { columns[v] = load(strip + f * width + v * lanes<T>); });
    unrolled<Rows>([&](int r) {
      const Vector<T> value(rows[r * row_stride + f]);
      unrolled<Vectors>([&](int v) { sums[r][v] = Term::add(sums[r][v], value, columns[v]); });
    });
  }
  const auto each_sum = [&](auto visit) {
    unrolled<Rows>([&](int r) {
      unrolled<Vectors>([&](int v) { visit(sums[r][v], out + r * out_stride + v * lanes<T>); });
    });
  };
  each_sum([](Vector<T>& sum, const T* /*target*/) { sum = Term::finish(sum); });
  if (add) each_sum([](Vector<T>& sum, const T* target) { sum += load(target); });
  each_sum([](Vector<T>& sum, T* target) { sum.store_aligned(target); });
}

/// with_list(row, first feature of a run, body) calls body(list, its length).
template <class Term, int Rows, int Vectors, class T, class WithList>
void dots_over(Tile<T> rows, Panels<T> columns, Tile<T> out, bool add, WithList with_list) {
  for_each_strip<Vectors>(columns, [&](const T* strip, Index width, Index column, auto vectors) {
    constexpr int strip_vectors = decltype(vectors)::value;
    for (Index f = 0; f < columns.used.count; f += dot_run) {
      for (Index row = 0; row < out.rows; row += Rows) {
        with_constant<Rows>(out.rows - row, [&](auto height) {
          with_list(row, f, [&](auto features, Index count) {
            dense_block<Term, decltype(height)::value, strip_vectors>(
                rows.values + row * rows.stride + f, rows.stride, strip + f * width, width,
                features, count, out.values + row * out.stride + column, out.stride, add || f > 0);
          });
        });
      }
    }
  });
}

template <class Term, class T>
void dense_dots(Tile<T> rows, Panels<T> columns, Tile<T> out, bool add) {
  const auto all = [&](Index /*row*/, Index f, auto body) {
    body(EveryFeature{}, smaller(dot_run, columns.used.count - f));
  };
  if (out.rows == 1) return dots_over<Term, 1, row_vectors<T>>(rows, columns, out, add, all);
  dots_over<Term, Term::rows, block_vectors>(rows, columns, out, add, all);
}

template <class T>
void listed_dots(Tile<T> rows, FeatureLists lists, Panels<T> columns, Tile<T> out) {
  dots_over<Products, block_rows, block_vectors>(
      rows, columns, out, false, [&](Index row, Index f, auto body) {
        const std::uint8_t* list = list_at(lists, row, f);
        body(list + 1, list[0]);
      });
}

template <class Term, int Vectors, class T>
PYSVM_FLATTEN void sparse_block(SparseTile<T> rows, const T* strip, Index width, Tile<T> out,
                                Index column) {
  for (Index row = 0; row < out.rows; ++row) {
    Vector<T> sums[Vectors];
    unrolled<Vectors>([&](int v) { sums[v] = T{0}; });
    for (Index k = rows.offsets[row], end = rows.offsets[row + 1]; k < end; ++k) {
      const Vector<T> value(rows.values[k]);
      const T* feature = strip + rows.features[k] * width;
      unrolled<Vectors>(
          [&](int v) { sums[v] = Term::add(sums[v], value, load(feature + v * lanes<T>)); });
    }
    T* target = out.values + row * out.stride + column;
    unrolled<Vectors>([&](int v) { sums[v].store_aligned(target + v * lanes<T>); });
  }
}

template <class Term, class T>
void sparse_dots(SparseTile<T> rows, Panels<T> columns, Tile<T> out) {
  for_each_strip<row_vectors<T>>(
      columns, [&](const T* strip, Index width, Index column, auto vectors) {
        sparse_block<Term, decltype(vectors)::value>(rows, strip, width, out, column);
      });
}

}  // namespace pysvm::simd::PYSVM_TARGET
