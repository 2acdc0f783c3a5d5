#include "svm/linear_weights.hpp"

#include <cmath>

namespace pysvm {
namespace {

/// Calls visit(number of the pair, w) with the normal of each pair in turn.
template <class Visitor>
void for_each_normal(const Expansion& expansion, const Points& support_vectors, Visitor visit) {
  const Buffer<double> w = support_vectors.zero_vectors(1);
  Indices members;
  std::vector<double> coefficients;
  for_each_pair(expansion.classes(), [&](Index number, ClassPair pair) {
    members.clear();
    coefficients.clear();
    expansion.for_each_term(pair, [&](Index s, double coefficient) {
      members.push_back(s);
      coefficients.push_back(coefficient);
    });
    std::fill_n(w.data(), support_vectors.vector_length(), 0.0);
    support_vectors.add_to(w.data(), members, coefficients);
    visit(number, w.data());
  });
}

double dot(const double* w, const SparseVector& x, const FeatureSpace& space) {
  double sum = 0;
  for (const Entry& entry : x) sum += w[space.place_of(entry.feature)] * entry.value;
  return sum;
}

Index packed_columns(Index pairs) { return pairs == 1 ? 1 : padded<double>(pairs); }

}  // namespace

bool sums_to_zero(const Expansion& expansion) {
  constexpr double slack = 1e-7;  // a model from a file may have only eight digits
  bool all = true;
  for_each_pair(expansion.classes(), [&](Index, ClassPair pair) {
    double sum = 0;
    double mass = 0;
    expansion.for_each_term(pair, [&](Index, double coefficient) {
      sum += coefficient;
      mass += std::abs(coefficient);
    });
    all = all && std::abs(sum) <= slack * mass;
  });
  return all;
}

SparseRows normals(const Expansion& expansion, const Points& support_vectors) {
  const FeatureSpace& space = support_vectors.space();
  SparseRows rows;
  for_each_normal(expansion, support_vectors, [&](Index, const double* w) {
    for (Index place = 0; place < space.width; ++place) {
      if (w[place] != 0) rows.append(space.column_at(place), w[place]);
    }
    rows.end_row();
  });
  return rows;
}

std::vector<double> normals_dot(const Expansion& expansion, const Points& support_vectors,
                                const SparseVector& x) {
  std::vector<double> dots(pair_count(expansion.classes()));
  if (x.empty()) return dots;
  for_each_normal(expansion, support_vectors, [&](Index number, const double* w) {
    dots[number] = dot(w, x, support_vectors.space());
  });
  return dots;
}

PackedNormals::PackedNormals(const Expansion& expansion, const Points& support_vectors)
    : pairs_(pair_count(expansion.classes())),
      values_(support_vectors.zero_vectors(packed_columns(pairs_))),
      centre_dots_(pairs_) {
  const FeatureSpace& space = support_vectors.space();
  for_each_normal(expansion, support_vectors, [&](Index number, const double* w) {
    simd::set_column(values_.data(), space.width, packed_columns(pairs_), number, w);
    centre_dots_[number] = dot(w, space.centre, space);
  });
}

Index PackedNormals::bytes(Index pairs, const Points& support_vectors) {
  return packed_columns(pairs) * support_vectors.vector_length() * size_of<double>;
}

std::vector<double> PackedNormals::operator()(const Points& rows) const {
  std::vector<double> sums(rows.size() * pairs_);
  const Indices all = index_range(0, rows.size());
  if (pairs_ == 1) {
    rows.project(all, values_.data(), sums.data());
    return sums;
  }
  const Index columns = packed_columns(pairs_);
  const simd::Panels<double> panels{values_.data(), rows.space().width, columns};
  const Buffer<double> products(rows.size() * columns);
  const simd::Tile<double> out{products.data(), rows.size(), columns, columns};
  PointTile<double> tile;
  rows.load(all, tile);
  if (rows.space().layout == Layout::dense) {
    simd::ops<double>().dense_dots(tile.dense, panels, out, false);
  } else {
    simd::ops<double>().sparse_dots(tile.sparse, panels, out);
  }
  for (const Index i : all) std::copy_n(&products[i * columns], pairs_, &sums[i * pairs_]);
  return sums;
}

}  // namespace pysvm
