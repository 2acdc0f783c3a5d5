// Sums over the entries of the caller's rows.
#pragma once

#include "simd/vector.hpp"

namespace pysvm::simd::PYSVM_TARGET {

/// Adds the columns that fill whole runs of lanes, and keeps the sums in registers meanwhile.
template <class Source, class Term>
void add_whole_runs(const Matrix& matrix, const Source* values, Index first, Index last, Term term,
                    Moments& moments) {
  using Doubles = Vector<double>;
  constexpr int vectors = Moments::run / lanes<double>;
  Doubles sums[vectors];
  Doubles nonzeros[vectors];
  unrolled<vectors>([&](int v) { sums[v] = nonzeros[v] = 0.0; });
  for (Index i = first; i < last; ++i) {
    const Source* row = values + stored_row(matrix, i) * matrix.columns;
    for (Index f = 0; f + Moments::run <= matrix.columns; f += Moments::run) {
      unrolled<vectors>([&](int v) {
        const auto x = load_as_doubles(row + f + v * lanes<double>);
        sums[v] += xsimd::select(x == 0.0, Doubles(0.0), term(x));
        nonzeros[v] += xsimd::select(x == 0.0, Doubles(0.0), Doubles(1.0));
      });
    }
  }
  unrolled<vectors>([&](int v) {
    sums[v].store_unaligned(moments.sum + v * lanes<double>);
    moments.nonzeros += xsimd::reduce_add(nonzeros[v]);
  });
}

template <class Term>
Moments sum_terms(const Matrix& matrix, Index first, Index last, Term term) {
  const Index whole = matrix.columns - matrix.columns % Moments::run;
  Moments moments{};
  Index nonzeros = 0;
  const auto add = [&](Index feature, double x) {
    const Index lane = feature % Moments::run + (feature < whole ? 0 : Moments::run);
    moments.sum[lane] += x == 0 ? 0 : term(x);
    nonzeros += x == 0 ? 0 : 1;
  };
  visit_values(matrix.element, matrix.values, [&](const auto* values) {
    if (matrix.offsets == nullptr) add_whole_runs(matrix, values, first, last, term, moments);
    for (Index i = first; i < last; ++i) {
      const Index row = stored_row(matrix, i);
      if (matrix.offsets != nullptr) {
        for (Index k = matrix.offsets[row]; k < matrix.offsets[row + 1]; ++k) {
          add(matrix.features[k], values[k]);
        }
      } else {
        for (Index f = whole; f < matrix.columns; ++f) add(f, values[row * matrix.columns + f]);
      }
    }
  });
  moments.nonzeros += static_cast<double>(nonzeros);
  return moments;
}

PYSVM_FLATTEN inline Moments moments(const Matrix& matrix, Index first, Index last,
                                     const double* mean, InnerProduct inner) {
  if (mean == nullptr) return sum_terms(matrix, first, last, [](auto x) { return x; });
  if (inner != InnerProduct::plain) {
    return sum_terms(matrix, first, last, [centre = *mean](auto x) {
      if constexpr (std::is_same_v<decltype(x), double>) {
        return x < centre ? centre - x : x - centre;
      } else {
        return xsimd::abs(x - centre);
      }
    });
  }
  return sum_terms(matrix, first, last,
                   [centre = *mean](auto x) { return (x - centre) * (x - centre); });
}

}  // namespace pysvm::simd::PYSVM_TARGET
