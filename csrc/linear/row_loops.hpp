// Products of the caller's rows with coefficients, in float64. The rows are read where they lie.
#pragma once

#include "linear/loops.hpp"
#include "simd/vector.hpp"

namespace pysvm::simd::PYSVM_TARGET {

using linear::Coefficients;
using linear::RowRun;
using Doubles = Vector<double>;

inline Index row_at(const RowRun& rows, Index k) {
  return rows.listed != nullptr ? rows.listed[k] : rows.first + k;
}

/// Calls body(first, size as a constant) on batches of Most, and then on what is left one by one.
template <int Most, class Body>
void in_batches(Index count, Body body) {
  Index first = 0;
  for (; first + Most <= count; first += Most) body(first, std::integral_constant<int, Most>{});
  for (; first < count; ++first) body(first, std::integral_constant<int, 1>{});
}

/// Calls dense(pointers to some rows, place of the first, their number as a constant), or
/// sparse(values, features, count, place) on each row.
template <int Most, class Dense, class Sparse>
void for_each_row(const RowRun rows, Dense dense, Sparse sparse) {
  const Matrix& matrix = rows.matrix;
  visit_values(matrix.element, matrix.values, [&](const auto* values) {
    if (matrix.offsets != nullptr) {
      for (Index k = 0; k < rows.count; ++k) {
        const std::int64_t* ends = matrix.offsets + row_at(rows, k);
        sparse(values + ends[0], matrix.features + ends[0], Index{ends[1] - ends[0]}, k);
      }
      return;
    }
    in_batches<Most>(rows.count, [&](Index first, auto size) {
      decltype(values) sources[decltype(size)::value];
      unrolled<decltype(size)::value>(
          [&](int r) { sources[r] = values + row_at(rows, first + r) * matrix.columns; });
      dense(sources, first, size);
    });
  });
}

PYSVM_FLATTEN inline void survey_rows(RowRun rows, double* largest, double* norms) {
  const Index width = rows.matrix.columns;
  const auto take = [=](Index f, double x) {
    const double size = x < 0 ? -x : x;
    largest[f] = size > largest[f] ? size : largest[f];
    return x * x;
  };
  const auto dense = [&](const auto* sources, Index k, auto /*size*/) {
    Doubles squares(0.0);
    Index f = 0;
    for (; f + lanes<double> <= width; f += lanes<double>) {
      const Doubles x = load_as_doubles(sources[0] + f);
      squares = xsimd::fma(x, x, squares);
      xsimd::max(Doubles::load_unaligned(largest + f), xsimd::abs(x)).store_unaligned(largest + f);
    }
    double norm = xsimd::reduce_add(squares);
    for (; f < width; ++f) norm += take(f, sources[0][f]);
    norms[k] = norm;
  };
  for_each_row<1>(rows, dense,
                  [&](const auto* values, const Feature* features, Index count, Index k) {
                    double norm = 0;
                    for (Index at = 0; at < count; ++at) norm += take(features[at], values[at]);
                    norms[k] = norm;
                  });
}

template <class Source>
double sparse_dot(const Source* values, const Feature* features, Index count, const double* vector,
                  Index step) {
  double even = 0;
  double odd = 0;
  Index at = 0;
  for (; at + 2 <= count; at += 2) {
    even += values[at] * vector[features[at] * step];
    odd += values[at + 1] * vector[features[at + 1] * step];
  }
  return even + odd + (at < count ? values[at] * vector[features[at] * step] : 0);
}

/// The last vector of outputs overlaps the one before, so that nothing is read beyond the end.
template <class Source>
void project_sparse(const Source* values, const Feature* features, Index count,
                    Coefficients vectors, double* scores) {
  constexpr int most = 4;
  const Index outputs = vectors.outputs;
  if (outputs < lanes<double>) {
    for (Index o = 0; o < outputs; ++o) {
      scores[o] = sparse_dot(values, features, count, vectors.values + o, outputs);
    }
    return;
  }
  for (Index first = 0; first < outputs; first += most * lanes<double>) {
    with_constant<most>((outputs - first - 1) / lanes<double> + 1, [&](auto size) {
      constexpr int batch = decltype(size)::value;
      Doubles sums[batch];
      Index places[batch];
      unrolled<batch>([&](int v) {
        sums[v] = 0.0;
        places[v] = smaller(first + v * lanes<double>, outputs - lanes<double>);
      });
      for (Index at = 0; at < count; ++at) {
        const Doubles x(static_cast<double>(values[at]));
        const double* line = vectors.values + features[at] * outputs;
        unrolled<batch>([&](int v) {
          sums[v] = xsimd::fma(x, Doubles::load_unaligned(line + places[v]), sums[v]);
        });
      }
      unrolled<batch>([&](int v) { sums[v].store_unaligned(scores + places[v]); });
    });
  }
}

template <int Rows, int Outputs, class Source>
void project_dense(const Source* const* sources, Index width, Coefficients vectors,
                   double* scores) {
  Doubles sums[Rows][Outputs];
  unrolled<Rows>([&](int r) { unrolled<Outputs>([&](int o) { sums[r][o] = 0.0; }); });
  const Index whole = width - width % lanes<double>;
  for (Index f = 0; f < whole; f += lanes<double>) {
    Doubles held[Outputs];
    unrolled<Outputs>(
        [&](int o) { held[o] = Doubles::load_unaligned(vectors.values + o * vectors.stride + f); });
    unrolled<Rows>([&](int r) {
      const Doubles x = load_as_doubles(sources[r] + f);
      unrolled<Outputs>([&](int o) { sums[r][o] = xsimd::fma(x, held[o], sums[r][o]); });
    });
  }
  double totals[Rows][Outputs];
  const auto each = [&](auto body) {
    unrolled<Rows>([&](int r) { unrolled<Outputs>([&](int o) { body(r, o); }); });
  };
  each([&](int r, int o) { totals[r][o] = xsimd::reduce_add(sums[r][o]); });
  for (Index f = whole; f < width; ++f) {
    each([&](int r, int o) {
      totals[r][o] += sources[r][f] * vectors.values[o * vectors.stride + f];
    });
  }
  each([&](int r, int o) { scores[r * vectors.outputs + o] = totals[r][o]; });
}

PYSVM_FLATTEN inline void project_rows(RowRun rows, Coefficients vectors, double* scores) {
  const Index width = rows.matrix.columns;
  const Index outputs = vectors.outputs;
  const auto dense = [&](const auto* sources, Index k, auto height) {
    in_batches<registers / 8>(outputs, [&](Index o, auto size) {
      project_dense<decltype(height)::value, decltype(size)::value>(
          sources, width, {vectors.values + o * vectors.stride, outputs, vectors.stride},
          scores + k * outputs + o);
    });
  };
  for_each_row<rows_together>(
      rows, dense, [&](const auto* values, const Feature* features, Index count, Index k) {
        if (outputs > 1) {
          return project_sparse(values, features, count, vectors, scores + k * outputs);
        }
        scores[k] = sparse_dot(values, features, count, vectors.values, 1);
      });
}

PYSVM_FLATTEN inline double dot_row(const Matrix& matrix, Index row, const double* vector) {
  constexpr int chains = 4;  // of additions, which hide each other's latency
  double result = 0;
  const auto dense = [&](const auto* sources, Index /*place*/, auto /*size*/) {
    Doubles sums[chains];
    unrolled<chains>([&](int v) { sums[v] = 0.0; });
    in_batches<chains>(matrix.columns / lanes<double>, [&](Index first, auto size) {
      unrolled<decltype(size)::value>([&](int v) {
        const Index f = (first + v) * lanes<double>;
        sums[v] = xsimd::fma(load_as_doubles(sources[0] + f), Doubles::load_unaligned(vector + f),
                             sums[v]);
      });
    });
    result = xsimd::reduce_add((sums[0] + sums[1]) + (sums[2] + sums[3]));
    for (Index f = matrix.columns - matrix.columns % lanes<double>; f < matrix.columns; ++f) {
      result += sources[0][f] * vector[f];
    }
  };
  for_each_row<1>({matrix, nullptr, row, 1}, dense,
                  [&](const auto* values, const Feature* features, Index count, Index /*place*/) {
                    result = sparse_dot(values, features, count, vector, 1);
                  });
  return result;
}

/// Only for the rare sums whose terms are far larger than they are, so it need not be quick.
inline void add_compensated_rows(RowRun rows, const double* factors, double* sum, Index step,
                                 double* lost) {
  const auto dense = [&](const auto* sources, Index k, auto /*size*/) {
    for (Index f = 0; f < rows.matrix.columns; ++f) {
      add_compensated(factors[k] * sources[0][f], sum[f], lost[f]);
    }
  };
  for_each_row<1>(rows, dense,
                  [&](const auto* values, const Feature* features, Index count, Index k) {
                    for (Index at = 0; at < count; ++at) {
                      add_compensated(factors[k] * values[at], sum[features[at] * step],
                                      lost[features[at] * step]);
                    }
                  });
}

template <int Most>
void add_plain_rows(RowRun rows, const double* factors, double* sum, Index step) {
  const Index width = rows.matrix.columns;
  const auto dense = [&](const auto* sources, Index k, auto size) {
    constexpr int batch = decltype(size)::value;
    double held[batch];
    unrolled<batch>([&](int r) { held[r] = factors[k + r]; });
    Index f = 0;
    for (; f + lanes<double> <= width; f += lanes<double>) {
      Doubles value = Doubles::load_unaligned(sum + f);
      unrolled<batch>([&](int r) {
        value = xsimd::fma(load_as_doubles(sources[r] + f), Doubles(held[r]), value);
      });
      value.store_unaligned(sum + f);
    }
    for (; f < width; ++f) {
      double value = 0;
      unrolled<batch>([&](int r) { value += held[r] * sources[r][f]; });
      sum[f] += value;
    }
  };
  for_each_row<Most>(rows, dense,
                     [&](const auto* values, const Feature* features, Index count, Index k) {
                       const double factor = factors[k];
                       if (step == 1) {
                         for (Index at = 0; at < count; ++at) {
                           sum[features[at]] += factor * values[at];
                         }
                       } else {
                         for (Index at = 0; at < count; ++at) {
                           sum[features[at] * step] += factor * values[at];
                         }
                       }
                     });
}

PYSVM_FLATTEN inline void add_to_sum(RowRun rows, const double* factors, double* sum, Index step,
                                     double* lost) {
  if (lost != nullptr) return add_compensated_rows(rows, factors, sum, step, lost);
  add_plain_rows<rows_together>(rows, factors, sum, step);
}

PYSVM_FLATTEN inline void add_row(const Matrix& matrix, Index row, double factor, double* sum,
                                  Index step) {
  add_plain_rows<1>({matrix, nullptr, row, 1}, &factor, sum, step);
}

}  // namespace pysvm::simd::PYSVM_TARGET
