// Products of the caller's rows with one vector, in float64. The rows are read where they lie.
//
// A row's result has the same bits whichever rows it is taken with.
#pragma once

#include "simd/vector.hpp"

namespace pysvm::simd::PYSVM_TARGET {

/// Calls body(pointers to some dense rows, place of the first, their number as a constant).
template <class Body>
void for_each_batch(ChosenRows rows, Body body) {
  const auto in_batches = [&](const auto* values) {
    for (Index first = 0; first < rows.count; first += rows_together) {
      with_constant<rows_together>(rows.count - first, [&](auto size) {
        decltype(values) sources[decltype(size)::value];
        unrolled<decltype(size)::value>([&](int r) {
          sources[r] =
              values + stored_row(rows.matrix, rows.chosen[first + r]) * rows.matrix.columns;
        });
        body(sources, first, size);
      });
    }
  };
  if (rows.matrix.element == Element::float32) {
    in_batches(static_cast<const float*>(rows.matrix.values));
  } else {
    in_batches(static_cast<const double*>(rows.matrix.values));
  }
}

/// Calls body(feature, value) on the entries of chosen row k of a float64 CSR matrix.
template <class Body>
void for_each_sparse_entry(ChosenRows rows, Index k, Body body) {
  const Matrix& matrix = rows.matrix;
  const auto* values = static_cast<const double*>(matrix.values);
  for (Index at = matrix.offsets[rows.chosen[k]]; at < matrix.offsets[rows.chosen[k] + 1]; ++at) {
    body(matrix.features[at], values[at]);
  }
}

/// sums[k] = the sum over features f of x * factor(x, f), where x is a centred entry of row k.
template <class Factor>
void sum_dense_rows(ChosenRows rows, double* sums, Factor factor) {
  using Doubles = Vector<double>;
  const Index width = rows.matrix.columns;
  const Index whole = width - width % lanes<double>;
  for_each_batch(rows, [&](const auto* sources, Index first, auto size) {
    constexpr int batch = decltype(size)::value;
    Doubles partial[batch];
    unrolled<batch>([&](int r) { partial[r] = 0.0; });
    for (Index f = 0; f < whole; f += lanes<double>) {
      const auto centre = Doubles::load_unaligned(rows.centre + f);
      unrolled<batch>([&](int r) {
        const Doubles x = Doubles::load_unaligned(sources[r] + f) - centre;
        partial[r] = xsimd::fma(x, factor(x, f), partial[r]);
      });
    }
    unrolled<batch>([&](int r) {
      double sum = xsimd::reduce_add(partial[r]);
      for (Index f = whole; f < width; ++f) {
        const double x = sources[r][f] - rows.centre[f];
        sum += x * factor(x, f);
      }
      sums[first + r] = sum;
    });
  });
}

PYSVM_FLATTEN inline void squared_norms(ChosenRows rows, double* sums) {
  sum_dense_rows(rows, sums, [](auto x, Index /*feature*/) { return x; });
}

PYSVM_FLATTEN inline void project(ChosenRows rows, const double* w, double* sums) {
  if (rows.matrix.offsets == nullptr) {
    sum_dense_rows(rows, sums, [=]<class X>(X /*entry*/, Index f) {
      if constexpr (std::is_same_v<X, double>) {
        return w[f];
      } else {
        return load(w + f);
      }
    });
    return;
  }
  for (Index k = 0; k < rows.count; ++k) {
    double sum = 0;
    for_each_sparse_entry(rows, k, [&](Feature f, double x) { sum += x * w[f]; });
    sums[k] = sum;
  }
}

PYSVM_FLATTEN inline void add_rows(ChosenRows rows, const double* factors, double* w,
                                   double* lost) {
  using Doubles = Vector<double>;
  if (rows.matrix.offsets != nullptr) {
    for (Index k = 0; k < rows.count; ++k) {
      for_each_sparse_entry(
          rows, k, [&](Feature f, double x) { add_compensated(factors[k] * x, w[f], lost[f]); });
    }
    return;
  }
  const Index width = rows.matrix.columns;
  const Index whole = width - width % lanes<double>;
  for_each_batch(rows, [&](const auto* sources, Index first, auto size) {
    const auto add = [&](auto entry, auto centre, auto& sum, auto& error) {
      unrolled<decltype(size)::value>(
          [&](int r) { add_compensated((entry(r) - centre) * factors[first + r], sum, error); });
    };
    for (Index f = 0; f < whole; f += lanes<double>) {
      Doubles sum = load(w + f);
      Doubles error = load(lost + f);
      add([&](int r) { return Doubles::load_unaligned(sources[r] + f); },
          Doubles::load_unaligned(rows.centre + f), sum, error);
      sum.store_aligned(w + f);
      error.store_aligned(lost + f);
    }
    for (Index f = whole; f < width; ++f) {
      double sum = w[f];
      double error = lost[f];
      add([&](int r) { return sources[r][f]; }, rows.centre[f], sum, error);
      w[f] = sum;
      lost[f] = error;
    }
  });
}

}  // namespace pysvm::simd::PYSVM_TARGET
