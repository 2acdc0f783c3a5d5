#include "svm/model_builder.hpp"

#include <utility>

#include "svm/normals.hpp"

namespace pysvm {
namespace {

constexpr Place unused = -1;

/// Training saw x - centre, so its intercepts have w . centre too much for plain x. The normals
/// are the ones that prediction will compute, so their rounding error cancels however far the
/// centre is.
void uncentre(Model& model, const Kernel& kernel, const TrainingSet& data, Team& team) {
  const SupportVectors vectors(kernel, data.matrix().select(model.expansion.support),
                               model.expansion, team);
  const Values excess =
      normals_dot(model.expansion, as<Vectors>(vectors.points()), data.centre(), team);
  for (Index p = 0; p < std::ssize(excess); ++p) model.intercepts[p] -= excess[p];
}

}  // namespace

ModelBuilder::ModelBuilder(const OneVsOne& pairs, const Plan& plan, bool has_sigmoids)
    : pairs_(&pairs), is_set_(pairs.size()) {
  const Index count = pairs.size();
  const Summary unset = Summary::unmeasured();
  model_.expansion.outputs = pairs.outputs();
  model_.intercepts.resize(count);
  model_.slopes.assign(has_sigmoids ? count : 0, Sigmoid().slope);
  model_.offsets.assign(has_sigmoids ? count : 0, Sigmoid().offset);
  model_.statuses.assign(count, unset.status);
  model_.gaps.assign(count, unset.gap);
  model_.objectives.assign(count, unset.objective);
  model_.steps.resize(count);
  if (plan.coefficients_in_place) {
    note("coefficients in place");
    model_.expansion.coefficients.resize(pairs.coefficient_rows() * pairs.members().size());
  } else {
    terms_.resize(count);
  }
}

template <class Coefficient>
void ModelBuilder::store(ClassPair pair, Index count, Coefficient coefficient) {
  const Indices& starts = pairs_->class_starts();
  const Index first_size = pairs_->class_size(pair.first);
  const Indices support = indices_where(count, [&](Index k) { return coefficient(k) != 0; });
  if (!terms_.empty()) terms_[pair.number(pairs_->classes())].reserve(support.size());
  for (const Index k : support) {
    const Index own = k < first_size ? pair.first : pair.second;
    const auto member = static_cast<Place>(starts[own] + (k < first_size ? k : k - first_size));
    if (terms_.empty()) {
      model_.expansion.coefficients[pair.coefficient_row(own) * starts.back() + member] =
          coefficient(k);
    } else {
      terms_[pair.number(pairs_->classes())].push_back({member, coefficient(k)});
    }
  }
}

void ModelBuilder::set_summary(ClassPair pair, double intercept, const Summary& summary) {
  const Index number = pair.number(pairs_->classes());
  is_set_[number] = 1;
  model_.intercepts[number] = intercept;
  model_.statuses[number] = summary.status;
  model_.gaps[number] = summary.gap;
  model_.objectives[number] = summary.objective;
  model_.steps[number] = summary.steps;
}

void ModelBuilder::set_fit(ClassPair pair, const BinaryFit& fit) {
  store(pair, fit.size(), [&](Index k) { return fit.coefficient(k); });
  set_summary(pair, fit.intercept, fit.summary);
}

void ModelBuilder::set_coefficients(ClassPair pair, ValueSpan coefficients) {
  store(pair, std::ssize(coefficients), [&](Index k) { return coefficients[k]; });
}

void ModelBuilder::set_walkover(ClassPair pair, double intercept) {
  set_summary(pair, intercept, {});
  if (!model_.slopes.empty()) set_sigmoid(pair, Sigmoid::certain(), Status::converged);
}

void ModelBuilder::set_sigmoid(ClassPair pair, Sigmoid sigmoid, Status status) {
  const Index number = pair.number(pairs_->classes());
  model_.slopes[number] = sigmoid.slope;
  model_.offsets[number] = sigmoid.offset;
  if (model_.statuses[number] == Status::converged) model_.statuses[number] = status;
}

/// Lists the members that any pair uses. Returns each member's place in that list, or `unused`.
Indices ModelBuilder::choose_support() {
  Expansion& expansion = model_.expansion;
  const Indices& members = pairs_->members();
  const Index count = std::ssize(members);
  Indices places(count, unused);
  for (const Vec<Term>& terms : terms_) {
    for (const Term& term : terms) places[term.member] = 0;
  }
  for (Index start = 0; start < std::ssize(expansion.coefficients); start += count) {
    for (Index m = 0; m < count; ++m) {
      places[m] = expansion.coefficients[start + m] != 0 ? 0 : places[m];
    }
  }
  expansion.class_starts.push_back(0);
  for (Index c = 0; c < pairs_->classes(); ++c) {
    for (Index m = pairs_->class_starts()[c]; m < pairs_->class_starts()[c + 1]; ++m) {
      if (places[m] == unused) continue;
      places[m] = static_cast<Place>(expansion.size());
      expansion.support.push_back(members[m]);
    }
    expansion.class_starts.push_back(static_cast<Place>(expansion.size()));
  }
  return places;
}

void ModelBuilder::write_coefficients(IndexSpan places, Team& team) {
  Values& matrix = model_.expansion.coefficients;
  const Index size = model_.expansion.size();
  const Index rows = pairs_->coefficient_rows();
  // In place, dropping the unused columns moves each value towards the front.
  for (Index row = 0; row < rows && terms_.empty() && size < std::ssize(places); ++row) {
    team.check_in();
    for (Index m = 0; m < std::ssize(places); ++m) {
      if (places[m] != unused) {
        matrix[row * size + places[m]] = matrix[row * std::ssize(places) + m];
      }
    }
  }
  matrix.resize(rows * size);
  if (terms_.empty()) return;
  pairs_->for_each_pair([&](Index number, ClassPair pair) {
    if (pair.second == pair.first + 1) team.check_in();
    for (const Term& term : std::exchange(terms_[number], {})) {
      const Index own =
          term.member < pairs_->class_starts()[pair.first + 1] ? pair.first : pair.second;
      matrix[pair.coefficient_row(own) * size + places[term.member]] = term.coefficient;
    }
  });
}

Model ModelBuilder::finish(const Kernel& kernel, const TrainingSet& data, Team& team) {
  write_coefficients(choose_support(), team);
  if (kernel.traits().translation == Translation::changes_its_bias && !data.centre().empty()) {
    uncentre(model_, kernel, data, team);
  }
  return std::move(model_);
}

}  // namespace pysvm
