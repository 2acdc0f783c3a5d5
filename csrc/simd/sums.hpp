// Weighted sums of rows and of columns.
#pragma once

#include "simd/vector.hpp"

namespace pysvm::simd::PYSVM_TARGET {

template <class T>
inline constexpr Index partial_stride = vector_bytes / size_of<T>;
template <class T>
inline constexpr int partial_vectors = partial_stride<T> / lanes<T>;

template <int Sets, class T>
void accumulate_sets(Tile<T> tile, const T* const* factors, T* const* partials) {
  constexpr int panel_vectors = panel_width<T> / lanes<T>;
  for (Index column = 0; column < tile.columns; column += panel_width<T>) {
    with_constant<panel_vectors / partial_vectors<T>>(
        (tile.columns - column) / partial_stride<T>, [&](auto size) {
          constexpr int vectors = decltype(size)::value * partial_vectors<T>;
          Vector<T> held[Sets][vectors];
          unrolled<Sets>([&](int s) {
            unrolled<vectors>(
                [&](int v) { held[s][v] = load(factors[s] + column + v * lanes<T>); });
          });
          for (Index row = 0; row < tile.rows; ++row) {
            const T* values = tile.values + row * tile.stride + column;
            // In groups, so that a term is rounded less often where vectors are narrow.
            constexpr int group = 4;
            Vector<T> sums[Sets];
            Vector<T> parts[Sets];
            unrolled<vectors>([&](int v) {
              const Vector<T> value = load(values + v * lanes<T>);
              unrolled<Sets>([&](int s) {
                parts[s] =
                    v % group == 0 ? value * held[s][v] : xsimd::fma(value, held[s][v], parts[s]);
                if (v % group == group - 1 || v == vectors - 1) {
                  sums[s] = v < group ? parts[s] : sums[s] + parts[s];
                }
              });
            });
            unrolled<Sets>([&](int s) {
              T* partial = partials[s] + row * partial_stride<T>;
              (sums[s] + load(partial)).store_aligned(partial);
            });
          }
        });
  }
}

template <class T>
PYSVM_FLATTEN void accumulate(Tile<T> tile, const T* factors, T* partial) {
  accumulate_sets<1>(tile, &factors, &partial);
}

template <class T>
PYSVM_FLATTEN void accumulate_two(Tile<T> tile, const T* factors, T* partial,
                                  const T* other_factors, T* other_partial) {
  const T* const both_factors[] = {factors, other_factors};
  T* const both_partials[] = {partial, other_partial};
  accumulate_sets<2>(tile, both_factors, both_partials);
}

template <class T>
PYSVM_FLATTEN void accumulate_down(Tile<T> tile, const T* factors, double* sums,
                                   const T* other_factors, double* other_sums) {
  constexpr int most_vectors = 4;
  const T* const both_factors[] = {factors, other_factors};
  double* const both_sums[] = {sums, other_sums};
  for (Index column = 0; column < tile.columns; column += most_vectors * lanes<T>) {
    with_constant<most_vectors>((tile.columns - column) / lanes<T>, [&](auto size) {
      constexpr int vectors = decltype(size)::value;
      for (Index top = 0; top < tile.rows; top += rows_in_a_run) {
        Vector<T> held[2][vectors];
        unrolled<2>([&](int s) { unrolled<vectors>([&](int v) { held[s][v] = T{0}; }); });
        for (Index row = top; row < smaller(top + rows_in_a_run, tile.rows); ++row) {
          unrolled<vectors>([&](int v) {
            const Vector<T> value = load(tile.values + row * tile.stride + column + v * lanes<T>);
            unrolled<2>([&](int s) {
              held[s][v] = xsimd::fma(value, Vector<T>(both_factors[s][row]), held[s][v]);
            });
          });
        }
        unrolled<2>([&](int s) {
          alignas(vector_bytes) T run[vectors * lanes<T>];
          unrolled<vectors>([&](int v) { held[s][v].store_aligned(run + v * lanes<T>); });
          for (Index j = 0; j < vectors * lanes<T>; ++j) both_sums[s][column + j] += run[j];
        });
      }
    });
  }
}

template <class T>
void collect(T* partial, Index rows, double* sums) {
  for (Index row = 0; row < rows; ++row) {
    sums[row] += xsimd::reduce_add(load(partial + row * partial_stride<T>));
    Vector<T>(0).store_aligned(partial + row * partial_stride<T>);
  }
}

template <class T>
PYSVM_FLATTEN void subtract_rows(const T* const* rows, const double* factors, Index count,
                                 Index first, Index length, double* __restrict target) {
  constexpr int together = 4;  // rows for each trip through the target
  for (Index k = 0; k < count; k += together) {
    with_constant<together>(count - k, [&](auto size) {
      constexpr int batch = decltype(size)::value;
      const T* sources[batch];
      double held[batch];
      unrolled<batch>([&](int r) {
        sources[r] = rows[k + r] + first;
        held[r] = factors[k + r];
      });
      for (Index i = 0; i < length; ++i) {
        double value = target[i];
        unrolled<batch>([&](int r) { value -= held[r] * sources[r][i]; });
        target[i] = value;
      }
    });
  }
}

}  // namespace pysvm::simd::PYSVM_TARGET
