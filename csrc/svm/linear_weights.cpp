#include "svm/linear_weights.hpp"

#include <cmath>

namespace pysvm {
namespace {

/// Calls visit(w) with the normal of each pair in turn.
template <class Visitor>
void for_each_normal(const Expansion& expansion, const Points& support_vectors, Visitor visit) {
  const Buffer<double> w = support_vectors.zero_vectors(1);
  for_each_pair(expansion.classes(), [&](Index, ClassPair pair) {
    std::fill_n(w.data(), support_vectors.vector_length(), 0.0);
    add_normal(expansion, pair, support_vectors, w.data());
    visit(w.data());
  });
}

}  // namespace

bool sums_to_zero(const Expansion& expansion) {
  bool all = true;
  for_each_pair(expansion.classes(), [&](Index, ClassPair pair) {
    double sum = 0;
    double mass = 0;
    expansion.for_each_term(pair, [&](Index, double coefficient) {
      sum += coefficient;
      mass += std::abs(coefficient);
    });
    all = all && std::abs(sum) <= 1e-7 * mass;
  });
  return all;
}

void add_normal(const Expansion& expansion, ClassPair pair, const Points& support_vectors,
                double* w) {
  Indices members;
  std::vector<double> coefficients;
  expansion.for_each_term(pair, [&](Index s, double coefficient) {
    members.push_back(s);
    coefficients.push_back(coefficient);
  });
  support_vectors.add_to(w, members, coefficients);
}

SparseRows normals(const Expansion& expansion, const Points& support_vectors) {
  const FeatureSpace& space = support_vectors.space();
  SparseRows rows;
  for_each_normal(expansion, support_vectors, [&](const double* w) {
    for (Index place = 0; place < space.width; ++place) {
      if (w[place] != 0) rows.append(space.column_at(place), w[place]);
    }
    rows.end_row();
  });
  return rows;
}

std::vector<double> normals_dot(const Expansion& expansion, const Points& support_vectors,
                                const SparseVector& x) {
  std::vector<double> dots;
  if (x.empty()) {
    dots.resize(pair_count(expansion.classes()));
    return dots;
  }
  for_each_normal(expansion, support_vectors, [&](const double* w) {
    double sum = 0;
    for (const Entry& entry : x) {
      sum += w[support_vectors.space().place_of(entry.feature)] * entry.value;
    }
    dots.push_back(sum);
  });
  return dots;
}

}  // namespace pysvm
