#include "svm/predictor.hpp"

#include "data/layouts.hpp"
#include "data/statistics.hpp"
#include "svm/coupling.hpp"
#include "svm/votes.hpp"

namespace pysvm {
namespace {

bool is_finite(const Points& points, const KernelTraits& kernel) {
  // A norm is finite only if its row is. The rows of a given kernel have no norms.
  bool surely = !kernel.is_given;
  for (Index i = 0; i < points.size() && surely; ++i) surely = points.squared_norm(i) < infinity;
  if (surely) return true;
  Team alone(1);
  return all_finite(points.matrix(), measure(points.matrix(), alone));
}

/// Turns each row's decision values into its output.
void write_outputs(Output output, const Expansion& expansion, std::span<const Sigmoid> sigmoids,
                   ValueSpan decisions, double* out) {
  const Index classes = expansion.classes();
  const Index pairs = expansion.pairs();
  const Index rows = std::ssize(decisions) / pairs;
  Ballot ballot(expansion);
  switch (output) {
    case Output::pair_values:
      std::copy(decisions.begin(), decisions.end(), out);
      break;
    case Output::signs:
      for (const double value : decisions) *out++ = value > 0 ? 1 : value == 0 ? 0 : -1;
      break;
    case Output::label:
      for (Index i = 0; i < rows; ++i) out[i] = real(ballot.winner(&decisions[i * pairs]));
      break;
    case Output::class_scores:
      for (Index i = 0; i < rows; ++i) {
        ballot.class_scores(&decisions[i * pairs], out + i * classes);
      }
      break;
    case Output::probabilities:
      Coupling coupling(expansion, sigmoids);
      for (Index i = 0; i < rows; ++i) coupling.write(&decisions[i * pairs], out + i * classes);
      break;
  }
}

}  // namespace

Predictor::Predictor(const Kernel& kernel, const Matrix& support_vectors, Expansion expansion,
                     Team& team, Packing packing)
    : expansion_(std::move(expansion)),
      pairs_(expansion_.pairs()),
      vectors_(kernel, support_vectors, expansion_, team),
      centring_terms_(pairs_) {
  if (Trace* trace = Trace::current()) trace->add_choices(describe(vectors_.plan()));
  if (vectors_.plan().through_normals) {
    normals_.emplace(kernel, expansion_, as<Vectors>(vectors_.points()), centring_terms_, team);
    return;
  }
  if (kernel.traits().is_dot_product) {
    centring_terms_ =
        normals_dot(expansion_, as<Vectors>(vectors_.points()), vectors_.space().centre, team);
  }
  note("kernel sums");
  sums_.emplace(vectors_, expansion_, team, packing);
}

Index Predictor::output_width(Output output) const {
  if (output == Output::pair_values || output == Output::signs) return pairs_;
  return output == Output::label ? 1 : expansion_.classes();
}

/// Null unless one would save time on this many rows.
Predictor::Shortcut Predictor::shortcut_for(Index rows, ValueSpan intercepts, Output output,
                                            Team& team) const {
  if (output == Output::label && expansion_.classes() >= vectors_.plan().least_tournament_classes) {
    note("tournament");
    const Tournament& tournament =
        tournament_.get([&] { return Tournament(vectors_, expansion_, team); });
    return [&tournament, intercepts](const Points& points, double* out) {
      tournament.label(points, intercepts, out);
    };
  }
  if (output != Output::label && output != Output::signs) return {};
  if (rows < vectors_.plan().least_screened_rows) return {};
  const Screen& screen = screen_.get([&] { return Screen(vectors_, expansion_, team); });
  if (!screen.is_useful()) return {};
  note("screen");
  return [&screen, intercepts, output](const Points& points, double* out) {
    screen.write(points, intercepts, output, out);
  };
}

/// Calls body(points, the first one's row) on all threads. False if a row is not finite.
template <class Body>
bool Predictor::for_each_slice(const Matrix& rows, Team& team, Body body) const {
  std::atomic<bool> finite = true;
  const auto work = [&](Index first, Index last) {
    const Indices stored = rows.stored_rows(index_range(first, last));
    Team alone(1);
    const std::unique_ptr<Points> points =
        make_points(rows.select(stored), vectors_.space(), alone);
    if (!is_finite(*points, vectors_.kernel().traits())) finite = false;
    if (finite) body(*points, first);
  };
  team.for_ranges(rows.rows, vectors_.slice_rows(rows.rows), vectors_.plan().row_cycles, work);
  return finite;
}

bool Predictor::predict_in_float64(const Matrix& rows, ValueSpan intercepts,
                                   std::span<const Sigmoid> sigmoids, Output output, double* out,
                                   Team& team) const {
  return for_each_slice(rows, team, [&](const Points& points, Index first) {
    Values decisions = sums_ ? (*sums_)(points, intercepts) : (*normals_)(as<Vectors>(points));
    for (Index i = 0; i < points.size(); ++i) {
      for (Index p = 0; p < pairs_; ++p) {
        decisions[i * pairs_ + p] += centring_terms_[p] + intercepts[p];
      }
    }
    write_outputs(output, expansion_, sigmoids, decisions, out + first * output_width(output));
  });
}

bool Predictor::predict(const Matrix& rows, ValueSpan intercepts, std::span<const Sigmoid> sigmoids,
                        Output output, double* out, Team& team) const {
  const Shortcut shortcut = shortcut_for(rows.rows, intercepts, output, team);
  if (!shortcut) return predict_in_float64(rows, intercepts, sigmoids, output, out, team);
  const Index width = output_width(output);
  const bool finite = for_each_slice(rows, team, [&](const Points& points, Index first) {
    shortcut(points, out + first * width);
  });
  if (!finite) return false;
  const Indices left = indices_where(rows.rows, [&](Index i) { return out[i * width] == unsure; });
  if (left.empty()) return true;
  note("second look");
  const Indices stored = rows.stored_rows(left);
  Values results(left.size() * width);
  predict_in_float64(rows.select(stored), intercepts, sigmoids, output, results.data(), team);
  for (Index k = 0; k < std::ssize(left); ++k) {
    std::copy_n(&results[k * width], width, out + left[k] * width);
  }
  return true;
}

}  // namespace pysvm
