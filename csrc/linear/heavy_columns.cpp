#include "linear/heavy_columns.hpp"

#include "linear/vectors.hpp"
#include "plan/tuning.hpp"

namespace pysvm::linear {

HeavyColumns::HeavyColumns(const Matrix& matrix, double constant) {
  constexpr const LinearTuning& settings = tuning.linear;
  const Index count = std::min(matrix.rows, settings.weighed_rows);
  const double each = 1 / real(count);
  Values weights(matrix.columns + 1);
  for (Index k = 0; k < count; ++k) {
    matrix.for_each_entry(k * matrix.rows / count,
                          [&](Feature f, double x) { weights[f] += each * x * x; });
  }
  weights.back() = constant * constant;

  const Index most =
      std::min(settings.most_heavy_columns, 1 + matrix.columns / settings.columns_for_each_heavy);
  double least = 0;
  for (Index j = 0; j <= matrix.columns; ++j) {
    if (!(weights[j] > least)) continue;
    const Weighed found{weights[j], j};
    heaviest_.insert(std::lower_bound(heaviest_.begin(), heaviest_.end(), found, std::greater()),
                     found);
    if (std::ssize(heaviest_) > most) heaviest_.pop_back();
    if (std::ssize(heaviest_) == most) least = heaviest_.back().weight;
  }
  for (const Weighed& heavy : heaviest_) weights[heavy.column] = 0;
  rest_ = sum_over(matrix.columns + 1, [&](Index j) { return weights[j]; });
}

Vec<Lightened> HeavyColumns::lighten(double floor) const {
  constexpr double share = tuning.linear.heavy_column_share;
  Index count = std::ssize(heaviest_);
  double rest = rest_ + floor;
  for (; count > 0 && heaviest_[count - 1].weight <= share * rest; --count) {
    rest += heaviest_[count - 1].weight;
  }
  Vec<Lightened> heavy;
  for (const auto [weight, column] : std::span(heaviest_).first(count)) {
    heavy.push_back({column, share * rest / weight});
  }
  return heavy;
}

}  // namespace pysvm::linear
