// Seeded data, and its kernel values from plain loops.
#pragma once

#include <cmath>
#include <string_view>

#include "data/statistics.hpp"
#include "kernel/training_set.hpp"

namespace pysvm {

struct Sample {
  Index rows;
  Index columns;
  Values values;
  Values labels;

  /// With `equal_entries`, each nonzero is the same, so that rounding errors all lean one way.
  Sample(Index rows, Index columns, double density, bool equal_entries = false)
      : rows(rows), columns(columns) {
    std::uint64_t draws = 0;
    const auto uniform = [&] { return static_cast<double>(scramble(++draws) >> 11U) * 0x1p-53; };
    for (Index i = 0; i < rows; ++i) {
      double score = uniform() - 0.5;
      for (Index f = 0; f < columns; ++f) {
        const double entry = equal_entries ? 0.3 : 2 * uniform() - 1;
        values.push_back(uniform() < density ? entry : 0);
        score += f % 2 == 0 ? values.back() : -values.back();
      }
      labels.push_back(score > 0 ? 1 : 0);
    }
  }

  Matrix matrix() const { return {.rows = rows, .columns = columns, .values = values.data()}; }
  double nonzeros() const {
    return real(std::ssize(values) - std::count(values.begin(), values.end(), 0.0));
  }

  long double kernel_value(const Kernel& kernel, Index i, Index j) const {
    const std::string_view name = kernel.function().name;
    if (name == "precomputed") return values[i * columns + j];
    long double dot = 0;
    long double distance = 0;
    long double sizes = 0;
    long double least = 0;
    long double chi_squared = 0;
    long double first = 0;
    long double second = 0;
    for (Index f = 0; f < columns; ++f) {
      const long double u = values[i * columns + f];
      const long double v = values[j * columns + f];
      if (u == 0 && v == 0) continue;
      dot += u * v;
      distance += (u - v) * (u - v);
      sizes += std::abs(u - v);
      least += std::min(u, v);
      chi_squared += name == "chi2" ? (u - v) * (u - v) / (u + v) : 0;
      first += u * u;
      second += v * v;
    }
    const auto [gamma, coef0, degree] = kernel.parameters();
    if (name == "rbf") return std::exp(-gamma * distance);
    if (name == "laplacian") return std::exp(-gamma * sizes);
    if (name == "chi2") return std::exp(-gamma * chi_squared);
    if (name == "intersection") return least;
    if (name == "cosine") return dot == 0 ? 0 : dot / std::sqrt(first * second);
    if (name == "tanimoto") return dot == 0 ? 0 : dot / (first + second - dot);
    if (name == "poly") return std::pow(gamma * dot + coef0, static_cast<int>(degree));
    return name == "sigmoid" ? std::tanh(gamma * dot + coef0) : dot;
  }
};

inline Kernel sample_kernel(std::string_view name) { return {name, {.gamma = 0.1, .coef0 = 0.2}}; }

/// A sample's operator, for one problem over all its rows, with no centring of the linear kernel.
struct SampleOperator {
  Context context{2};
  TrainingSet data;
  std::unique_ptr<KernelOperator> matrix;

  SampleOperator(const Sample& sample, const Kernel& kernel)
      : data(sample.matrix(), sample.nonzeros(), {&kernel, 1},
             {.largest_rows = sample.rows, .typical_rows = sample.rows, .zero_sum = false},
             {.threads = 2}, context),
        matrix(data.operator_of(kernel, context.team)) {}
};

}  // namespace pysvm
