#include "svm/predictor.hpp"

#include "kernel/statistics.hpp"

namespace pysvm {
namespace {

FeatureSpace space_for(const Kernel& kernel, const Matrix& support_vectors,
                       const Expansion& expansion, Team& team) {
  if (kernel.kind == KernelKind::precomputed) return {};
  const bool zero_sum = kernel.kind == KernelKind::linear && sums_to_zero(expansion);
  const double nonzeros = nonzeros_for_layout(support_vectors, team);
  FeatureSpace space(support_vectors, nonzeros, kernel.ignores_translation(zero_sum));
  // All the support vectors are packed at once, so dense panels of sparse ones must stay modest.
  const auto panel_values = static_cast<double>(support_vectors.rows * space.width);
  if (space.layout == Layout::sparse && panel_values > std::max(4e6, 4 * nonzeros)) {
    space.layout = Layout::inverted;
  }
  return space;
}

bool is_finite(const Matrix& rows, const Points& points) {
  // A norm is finite only if its row is. A table has no norms.
  bool surely = !points.is_tabulated();
  for (Index i = 0; i < points.size() && surely; ++i) surely = points.squared_norm(i) < infinity;
  Team alone(1);
  return surely || all_finite(rows, measure(rows, alone));
}

}  // namespace

Predictor::Predictor(const Kernel& kernel, const Matrix& support_vectors, Expansion expansion,
                     Team& team, Packing packing)
    : kernel_(kernel),
      expansion_(std::move(expansion)),
      pairs_(pair_count(expansion_.classes())),
      space_(space_for(kernel, support_vectors, expansion_, team)),
      points_(support_vectors, space_, team),
      centring_terms_(pairs_) {
  if (kernel.kind == KernelKind::linear) {
    // With very many classes the normals can be larger than the support vectors that they sum.
    const Index packed_bytes = points_.size() * Columns<double>::bytes_each(points_);
    if (PackedNormals::bytes(pairs_, points_) <= std::max(32 * megabyte, packed_bytes)) {
      centring_terms_ = normals_.emplace(expansion_, points_).centre_dots();
      return;
    }
    centring_terms_ = normals_dot(expansion_, points_, space_.centre);
  }
  sums_.emplace(kernel, points_, expansion_, team, packing);
}

Index Predictor::output_width(Output output) const {
  if (output == Output::pair_values) return pairs_;
  return output == Output::label ? 1 : expansion_.classes();
}

double Predictor::cycles_per_row() const {
  const auto pairs = static_cast<double>(pairs_);
  const double reading = 2 * points_.pass_cycles() + 2 * pairs;
  if (normals_) return reading + pairs * 2 * space_.dot_cycles;
  const double weighting = static_cast<double>(expansion_.classes()) / 16;
  return reading +
         static_cast<double>(expansion_.size()) * (cycles_per_value<double>(points_) + weighting);
}

/// Null unless screening would save time on this many rows.
const Screen* Predictor::screen_for(Index rows, Team& team) const {
  constexpr Index rows_to_repay_packing = 200;
  // With few support vectors for each pair, the votes cost more than the kernel values.
  const double kernel_cycles =
      static_cast<double>(expansion_.size()) * cycles_per_value<float>(points_);
  if (kernel_.kind == KernelKind::linear || rows < rows_to_repay_packing ||
      kernel_cycles < 100 + 10 * static_cast<double>(pairs_)) {
    return nullptr;
  }
  const Screen& screen = screen_.get([&] { return Screen(kernel_, points_, expansion_, team); });
  return screen.is_useful() ? &screen : nullptr;
}

/// Calls body(points, the first one's row) on all threads. False if a row is not finite.
template <class Body>
bool Predictor::for_each_slice(const Matrix& rows, Team& team, Body body) const {
  const Index rows_fitting = std::max<Index>(1, megabyte / (pairs_ * size_of<double>));
  std::atomic<bool> finite = true;
  const auto work = [&](Index first, Index last) {
    const Indices stored = rows.stored_rows(index_range(first, last));
    const Matrix slice = rows.select(stored);
    Team alone(1);
    const Points points(slice, space_, alone);
    if (!is_finite(slice, points)) finite = false;
    if (finite) body(points, first);
  };
  team.for_ranges(rows.rows, std::min(points_.tile_size(), rows_fitting), cycles_per_row(), work);
  return finite;
}

bool Predictor::predict_in_float64(const Matrix& rows, std::span<const double> intercepts,
                                   std::span<const Sigmoid> sigmoids, Output output, double* out,
                                   Team& team) const {
  const Index width = output_width(output);
  return for_each_slice(rows, team, [&](const Points& points, Index first) {
    std::vector<double> sums = sums_ ? (*sums_)(points) : (*normals_)(points);
    Verdicts verdicts(expansion_, sigmoids);
    for (Index i = 0; i < points.size(); ++i) {
      double* decisions = &sums[i * pairs_];
      for (Index p = 0; p < pairs_; ++p) decisions[p] += centring_terms_[p] + intercepts[p];
      verdicts.write(output, decisions, out + (first + i) * width);
    }
  });
}

bool Predictor::predict(const Matrix& rows, std::span<const double> intercepts,
                        std::span<const Sigmoid> sigmoids, Output output, double* out,
                        Team& team) const {
  const Screen* screen = output == Output::label ? screen_for(rows.rows, team) : nullptr;
  if (screen == nullptr) return predict_in_float64(rows, intercepts, sigmoids, output, out, team);

  const bool finite = for_each_slice(rows, team, [&](const Points& points, Index first) {
    screen->label(points, intercepts, out + first);
  });
  if (!finite) return false;
  const Indices unsure =
      indices_where(rows.rows, [&](Index i) { return out[i] == Screen::unsure; });
  const Indices stored = rows.stored_rows(unsure);
  std::vector<double> labels(unsure.size());
  predict_in_float64(rows.select(stored), intercepts, sigmoids, output, labels.data(), team);
  for (Index k = 0; k < std::ssize(unsure); ++k) out[unsure[k]] = labels[k];
  return true;
}

}  // namespace pysvm
