#include "solver/smo.hpp"

#include "simd/ops.hpp"

namespace pysvm {
namespace {

/// The scores in the form that the vector passes read. They are measured from their group's bias
/// and in units of the starting gap, so the precision of T is spent where it matters.
template <class T>
class ScoreBoard {
 public:
  ScoreBoard(const Variables& variables, const Extremes& extremes)
      : variables_(&variables),
        length_(padded<T>(variables.size())),
        unit_(extremes.gap()),
        per_unit_(1 / unit_),
        values_((1 + 2 * variables.groups()) * length_) {
    constexpr T endless = std::numeric_limits<T>::infinity();
    constexpr double largest = 1e30;  // stays finite in float32
    std::fill_n(values_.data(), length_, T{0});
    for (int g = 0; g < variables.groups(); ++g) {
      std::fill_n(up(g), length_, -endless);
      std::fill_n(down(g), length_, endless);
    }
    const PerGroup bias{extremes.bias(0), extremes.bias(1)};
    origins_.resize(variables.size());
    for (Index v = 0; v < variables.size(); ++v) {
      // Each residual takes in the offset of the side that it is on, lest the two cancel later.
      const double excess = variables.residuals.values[v] - bias[variables.group(v)];
      origins_[v] = std::copysign(variables.epsilon(), -excess);
      values_[v] =
          static_cast<T>(std::clamp((excess + origins_[v]) * per_unit_, -largest, largest));
      refresh(v);
    }
  }

  double unit() const { return unit_; }
  simd::Scores<T> of_group(int g) const { return {values_.data(), up(g), down(g), length_}; }
  double down_score(Index v) const { return values_[v] + down(variables_->group(v))[v]; }

  /// To be called when variable v has changed.
  void refresh(Index v) {
    const int g = variables_->group(v);
    up(g)[v] = static_cast<T>((variables_->up_offset(v) - origins_[v]) * per_unit_);
    down(g)[v] = static_cast<T>((variables_->down_offset(v) - origins_[v]) * per_unit_);
  }

  /// Applies a step, if rows are given, and finds the worst violation of any group.
  simd::Violation<T> update_and_scan(const T* row_i, const T* row_j, double step) {
    auto worst = ops_->update_and_scan(of_group(0), row_i, row_j, static_cast<T>(step * per_unit_));
    for (int g = 1; g < variables_->groups(); ++g) {
      const auto other = ops_->update_and_scan(of_group(g), nullptr, nullptr, 0);
      if (other.up - other.down > worst.up - worst.down) worst = other;
    }
    return worst;
  }

 private:
  T* up(int g) const { return values_.data() + (1 + 2 * g) * length_; }
  T* down(int g) const { return values_.data() + (2 + 2 * g) * length_; }

  const simd::Ops<T>* ops_ = &simd::ops<T>();
  const Variables* variables_;
  Index length_;
  double unit_;
  double per_unit_;
  Buffer<T> values_;
  Values origins_;
};

/// Stands in for a curvature that is zero, negative or lost in rounding. The step is then long,
/// and usually ends at a bound.
template <class T>
double least_curvature(double diagonal) {
  constexpr double smallest = std::is_same_v<T, float> ? 1e-25 : 1e-250;
  return 8 * roundoff<T> * std::abs(diagonal) + smallest;
}

}  // namespace

template <class T>
Index run_smo(Variables& variables, Block<T>& block, const Extremes& extremes, double tolerance,
              Index most_steps) {
  const simd::Ops<T>& ops = simd::ops<T>();
  const T* diagonal = block.diagonal();
  ScoreBoard<T> scores(variables, extremes);
  const double least_gap = std::max(tolerance / scores.unit(), 256 * roundoff<T>);

  simd::Violation<T> worst = scores.update_and_scan(nullptr, nullptr, 0);
  Index steps = 0;
  for (; steps < most_steps && worst.up - worst.down >= least_gap * (steps > 0); ++steps) {
    if ((steps + 1) % tuning.stopping.steps_between_check_ins == 0) block.team().check_in();
    const Index i = worst.variable;
    const T* row_i = block.row(i);
    const double floor = least_curvature<T>(diagonal[i]);
    const Index j = ops.best_partner(scores.of_group(variables.group(i)), worst.up, row_i, diagonal,
                                     diagonal[i], static_cast<T>(floor));
    const double slope = (worst.up - scores.down_score(j)) * scores.unit();
    if (!(slope > 0) || variables.group(j) != variables.group(i)) break;
    const T* row_j = block.row(j);

    const double curvature = (double{row_i[i]} - row_i[j]) + (double{row_j[j]} - row_j[i]);
    const double step =
        std::min({slope / std::max(curvature, floor), variables.ceiling(i) - variables.beta()[i],
                  variables.beta()[j] - variables.floor(j)});
    variables.advance(i, step);
    variables.advance(j, -step);
    scores.refresh(i);
    scores.refresh(j);
    worst = scores.update_and_scan(row_i, row_j, step);
  }
  note_steps(steps);
  return steps;
}

template Index run_smo(Variables&, Block<float>&, const Extremes&, double, Index);
template Index run_smo(Variables&, Block<double>&, const Extremes&, double, Index);

}  // namespace pysvm
