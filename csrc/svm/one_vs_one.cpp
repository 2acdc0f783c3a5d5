#include "svm/one_vs_one.hpp"

#include "svm/linear_weights.hpp"

namespace pysvm {
namespace {

/// Training saw x - centre, so its intercepts have w . centre too much for plain x. The normals
/// are the ones that prediction will compute, so their rounding error cancels however far the
/// centre is.
void uncentre(Model& model, const TrainingSet& data, Team& team) {
  const Matrix rows = data.matrix().select(model.expansion.support);
  const FeatureSpace space(rows, nonzeros_for_layout(rows, team), sums_to_zero(model.expansion));
  const std::vector<double> excess =
      normals_dot(model.expansion, Points(rows, space, team), data.points().space().centre);
  for (Index p = 0; p < std::ssize(excess); ++p) model.intercepts[p] -= excess[p];
}

}  // namespace

PairModel::PairModel(IndexSpan all_rows, const BinaryFit& fit)
    : intercept(fit.intercept), summary(fit.summary) {
  for (Index k = 0; k < std::ssize(all_rows); ++k) {
    if (const double coefficient = fit.coefficient(k); coefficient != 0) {
      rows.push_back(all_rows[k]);
      coefficients.push_back(coefficient);
    }
  }
}

OneVsOne::OneVsOne(const Task& task, IndexSpan rows) : task_(task), members_(task.classes) {
  for (const Index row : rows) members_[class_of(row)].push_back(row);
  for_each_pair(task.classes, [&](Index, ClassPair pair) { pairs_.push_back(pair); });
}

Index OneVsOne::class_of(Index row) const {
  return is_classifier(task_.formulation) ? static_cast<Index>(task_.targets[row]) : 0;
}

Index OneVsOne::pair_size(Index number) const {
  const auto [first, second] = pairs_[number];
  return std::ssize(members_[first]) + (first != second ? std::ssize(members_[second]) : 0);
}

Indices OneVsOne::largest_first() const {
  Indices order = index_range(0, size());
  const auto rank = [&](Index number) { return std::pair(-pair_size(number), number); };
  std::sort(order.begin(), order.end(), [&](Index a, Index b) { return rank(a) < rank(b); });
  return order;
}

Index OneVsOne::largest_size() const {
  Index largest = 0;
  for (Index number = 0; number < size(); ++number) largest = std::max(largest, pair_size(number));
  return largest;
}

Index OneVsOne::typical_size() const {
  double squares = 0;  // the work grows with the square of the size
  for (Index number = 0; number < size(); ++number) squares += std::pow(pair_size(number), 2);
  return static_cast<Index>(std::sqrt(squares / static_cast<double>(size())));
}

Indices OneVsOne::rows(Index number) const {
  const auto [first, second] = pairs_[number];
  Indices rows = members_[first];
  if (second != first) rows.insert(rows.end(), members_[second].begin(), members_[second].end());
  return rows;
}

std::vector<double> OneVsOne::targets(Index number, IndexSpan rows) const {
  std::vector<double> targets = take(task_.targets, rows);
  if (is_classifier(task_.formulation)) {
    for (double& target : targets) {
      target = static_cast<Index>(target) == pairs_[number].first ? 1 : -1;
    }
  }
  return targets;
}

std::optional<PairModel> OneVsOne::walkover(std::span<const double> targets,
                                            std::span<const double> weights) const {
  if (!is_classifier(task_.formulation)) return {};
  bool present[2] = {};
  for (Index k = 0; k < std::ssize(targets); ++k) present[targets[k] > 0 ? 0 : 1] |= weights[k] > 0;
  if (present[0] && present[1]) return {};
  constexpr double certain = 40;  // as a log-odds
  PairModel result;
  result.intercept = static_cast<double>(present[0]) - static_cast<double>(present[1]);
  result.sigmoid.slope = -certain;
  return result;
}

Model OneVsOne::assemble(std::span<const PairModel> results, const Kernel& kernel,
                         const TrainingSet& data, Team& team) const {
  constexpr Index unused = -1;
  Indices position(task_.targets.size(), unused);
  for (const PairModel& result : results) {
    for (const Index row : result.rows) position[row] = 0;
  }
  Model model;
  Expansion& expansion = model.expansion;
  expansion.class_starts.push_back(0);
  for (const Indices& members : members_) {
    for (const Index row : members) {
      if (position[row] == unused) continue;
      position[row] = expansion.size();
      expansion.support.push_back(row);
    }
    expansion.class_starts.push_back(expansion.size());
  }

  expansion.coefficients.resize(coefficient_rows(task_.classes) * expansion.size());
  for (Index number = 0; number < size(); ++number) {
    const PairModel& result = results[number];
    for (Index k = 0; k < std::ssize(result.rows); ++k) {
      const Index line = pairs_[number].coefficient_row(class_of(result.rows[k]));
      expansion.coefficients[line * expansion.size() + position[result.rows[k]]] =
          result.coefficients[k];
    }
    model.intercepts.push_back(result.intercept);
    model.summaries.push_back(result.summary);
    model.sigmoids.push_back(result.sigmoid);
  }
  if (kernel.kind == KernelKind::linear && !data.points().space().centre.empty()) {
    uncentre(model, data, team);
  }
  return model;
}

Sharing::Sharing(const TrainingSet& data, const OneVsOne& pairs, Index problems, Index cache_bytes,
                 const Team& team) {
  // Beside its cache, a running problem holds its variables, its packed points and one block.
  // Half of the budget, and the size of the data, bound how many may run at once.
  constexpr Index bytes_per_variable = 256;
  constexpr Index allowance = 24 * megabyte;  // of the 50 MB that a fit may take beyond its cache
  constexpr Index room_for_direct_blocks = 48 * megabyte;
  const Points& points = data.points();
  const Index variables = pairs.largest_size() * variables_per_row(pairs.formulation());
  const Index packed = Columns<float>::bytes_each(points);
  const Index block = std::min(working_block_bytes, variables * variables * size_of<double>);
  const Index overhead = 1 + variables * bytes_per_variable + pairs.largest_size() * packed + block;
  const Index budget = kernel_budget(cache_bytes) - data.table_bytes();
  const Index spare = points.size() * packed + allowance;
  at_once = std::clamp<Index>((spare + budget / 2) / overhead, 1, std::min(problems, team.size()));
  // What the problems hold beyond `spare` comes out of the caches.
  const Index excess = std::max<Index>(0, at_once * overhead - spare);
  cache_bytes_each =
      std::max(budget - excess, std::min(budget / 2, room_for_direct_blocks)) / at_once;

  const auto typical = static_cast<double>(pairs.typical_size());
  cycles = static_cast<double>(problems) *
           (2e4 + typical * (300 + typical / 10 * cycles_per_value<float>(points)));
}

}  // namespace pysvm
