#include "linear/design.hpp"

#include <bit>
#include <cmath>
#include <stdexcept>

#include "linear/parts.hpp"
#include "linear/vectors.hpp"

namespace pysvm::linear {
namespace {

constexpr Index block_rows = tuning.linear.block_rows;

}  // namespace

Design::Design(const Matrix& matrix, ValueSpan weights, double constant, LossFacts loss,
               const Resources& resources, Team& team)
    : matrix_(matrix), constant_(constant), outputs_(loss.outputs) {
  assert(matrix.selection == nullptr);
  if (matrix.is_csr() &&
      real(matrix.offsets[rows()]) < tuning.linear.entries_for_each_column * real(matrix.columns)) {
    drop_unused_columns();
  }
  plan_ = plan_linear(count_entries(), loss, resources);
  survey(weights, team);
  if (plan_.trial_cycles > 0) heavy_columns_ = HeavyColumns(matrix_, constant);
}

void Design::drop_unused_columns() {
  note("used columns");
  constexpr Index word = 64;
  const std::span features(matrix_.features, matrix_.offsets[rows()]);
  Vec<std::uint64_t> marks(ceil_div(matrix_.columns, word));
  for (const Feature f : features) marks[f / word] |= std::uint64_t{1} << (f % word);
  Vec<Feature> before(marks.size());
  for (Index w = 0; w < std::ssize(marks); ++w) {
    before[w] = static_cast<Feature>(used_.size());
    for (std::uint64_t bits = marks[w]; bits != 0; bits &= bits - 1) {
      used_.push_back(static_cast<Feature>(w * word + std::countr_zero(bits)));
    }
  }
  renumbered_.reserve(features.size());
  for (const Feature f : features) {
    const std::uint64_t lower = marks[f / word] & ((std::uint64_t{1} << (f % word)) - 1);
    renumbered_.push_back(before[f / word] + std::popcount(lower));
  }
  matrix_.features = renumbered_.data();
  matrix_.columns = std::ssize(used_);
}

LinearFacts Design::count_entries() {
  LinearFacts facts{rows(), width(), matrix_.is_csr()};
  longest_row_ = facts.is_sparse ? 0 : matrix_.columns;
  for (Index row = 0; row < rows() && facts.is_sparse; ++row) {
    const Index count = matrix_.offsets[row + 1] - matrix_.offsets[row];
    longest_row_ = std::max(longest_row_, count);
    facts.entries_in_a_row += real(count);
    facts.pairs_in_a_row += real(count * (count + 1)) / 2;
  }
  facts.entries_in_a_row /= real(rows());
  facts.pairs_in_a_row /= real(rows());
  return facts;
}

void Design::survey(ValueSpan weights, Team& team) {
  if (plan_.trial_cycles > 0) norms_.resize(rows());
  Values largest(width());
  const auto measure = [&](Index first, Index last, double* part) {
    Values ignored;
    for_each_block(first, last, block_rows, team, [&](Index top, Index bottom) {
      double norms[block_rows];
      const auto counts = [&](Index row) { return weights.empty() || weights[row] > 0; };
      for (Index start = top, end = top; start < bottom; start = end) {
        while (end < bottom && counts(end) == counts(start)) ++end;
        if (!counts(start)) ignored.resize(width());
        loops_->survey({matrix_, nullptr, start, end - start},
                       counts(start) ? part : ignored.data(), norms + (start - top));
      }
      for (Index row = top; row < bottom; ++row) {
        const double norm = norms[row - top];
        if (!(norm + constant_ * constant_ < infinity)) {
          throw std::overflow_error("the norm of a row overflows");
        }
        if (!norms_.empty()) norms_[row] = norm;
      }
    });
  };
  add_in_parts(rows(), plan_.pass_cycles, largest, team, measure,
               [](double a, double b) { return std::max(a, b); });
  largest.back() = constant_;
  if (outputs_ == 1) return largest_.swap(largest);
  largest_.resize(order());
  for (Index o = 0; o < outputs_; ++o) {
    for (Index j = 0; j < width(); ++j) largest_[place(o, j)] = largest[j];
  }
}

double Design::reach(ValueSpan v) const {
  return sum_over(order(), [&](Index j) { return largest_[j] * std::abs(v[j]); });
}

double Design::score_error(double reach) const {
  // A term is rounded as a product, once for each other term, and as the model's intercept.
  constexpr double spare_roundings = 4;
  return (real(longest_row_) + spare_roundings) * roundoff<double> * reach;
}

void Design::project(RowSet rows, Index first, Index last, const double* v, double* scores) const {
  const Place* listed = rows.listed != nullptr ? rows.listed + first : nullptr;
  loops_->project({matrix_, listed, first, last - first}, {v, outputs_, width()}, scores);
  for (Index o = 0; o < outputs_; ++o) {
    const double intercept = constant_ * v[place(o, matrix_.columns)];
    for (Index k = 0; k < last - first; ++k) scores[k * outputs_ + o] += intercept;
  }
}

void Design::project(ValueSpan v, Values& scores, Team& team) const {
  scores.resize(rows() * outputs_);
  team.for_ranges(rows(), simd::rows_together, real(outputs_) * plan_.pass_cycles,
                  [&](Index first, Index last) {
                    project(RowSet(rows()), first, last, v.data(), &scores[first * outputs_]);
                  });
}

void Design::add_block(RowSet rows, Index first, Index last, const double* factors, double* sum,
                       double* lost) const {
  static constexpr Place only_row[block_rows] = {};
  const Matrix constant_column{.rows = 1, .columns = 1, .values = &constant_};
  Place kept[block_rows];
  double kept_factors[block_rows];
  for (Index o = 0; o < outputs_; ++o) {
    Index count = 0;
    for (Index k = first; k < last; ++k) {
      kept[count] = static_cast<Place>(rows[k]);
      kept_factors[count] = factors[(k - first) * outputs_ + o];
      count += kept_factors[count] != 0 ? 1 : 0;
    }
    const Index start = place(o, 0);
    const Index end = place(o, matrix_.columns);
    loops_->add({matrix_, kept, 0, count}, kept_factors, sum + start, outputs_,
                lost != nullptr ? lost + start : nullptr);
    loops_->add({constant_column, only_row, 0, count}, kept_factors, sum + end, 1,
                lost != nullptr ? lost + end : nullptr);
  }
}

double Design::combine(RowSet rows, const Factors& factors, Values& sum, Team& team,
                       bool compensated) const {
  sum.assign(order(), 0.0);
  const auto add = [&](Index first, Index last, double* part) {
    Values scratch(block_rows * outputs_);
    Values lost(compensated ? order() : 0);
    for_each_block(first, last, block_rows, team, [&](Index top, Index bottom) {
      add_block(rows, top, bottom, factors(top, bottom, scratch.data()), part,
                compensated ? lost.data() : nullptr);
    });
  };
  const Index parts = add_in_parts(rows.count, plan_.pass_cycles, sum, team, add);
  // Kahan's sum errs by two roundings and a second-order term (Higham 2002, equation 4.8).
  constexpr double product_and_kahan = 4;
  return product_and_kahan + real(parts + (compensated ? 0 : ceil_div(rows.count, parts)));
}

}  // namespace pysvm::linear
