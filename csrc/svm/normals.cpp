#include "svm/normals.hpp"

namespace pysvm {
namespace {

/// Calls visit(number of the pair, w) on each pair that has support vectors: from several threads,
/// or else in order. Each support vector is multiplied by its scale, if there are any.
template <class Visitor>
void for_each_normal(const Expansion& expansion, const Vectors& support_vectors, bool in_order,
                     Team& team, Visitor visit, ValueSpan scales = {}) {
  const Index classes = expansion.classes();
  const Index pairs = expansion.pairs();
  const double each = real(support_vectors.width()) +
                      real(expansion.size()) / real(classes) * support_vectors.plan().pass_cycles;
  const auto work = [&](Index first, Index last) {
    const Buffer<double> w(support_vectors.stride());
    Indices members;
    Values coefficients;
    for (Index number = first; number < last; ++number) {
      if (in_order) team.check_in();
      members.clear();
      coefficients.clear();
      expansion.for_each_term(pair_at(number, classes), [&](Index s, double coefficient) {
        members.push_back(static_cast<Place>(s));
        coefficients.push_back(scales.empty() ? coefficient : coefficient * scales[s]);
      });
      if (members.empty()) continue;
      std::fill_n(w.data(), support_vectors.stride(), 0.0);
      support_vectors.add_to(w.data(), members, coefficients);
      visit(number, w.data());
    }
  };
  if (in_order) return work(0, pairs);
  team.for_ranges(pairs, padded<double>(1), each, work);  // neighbours in a panel share cache lines
}

double dot(const double* w, const SparseVector& x, const FeatureSpace& space) {
  double sum = 0;
  for (const Entry& entry : x) sum += w[space.place_of(entry.feature)] * entry.value;
  return sum;
}

}  // namespace

SparseRows sparse_normals(const Expansion& expansion, const Vectors& support_vectors, Team& team) {
  const FeatureSpace& space = support_vectors.space();
  const Index pairs = expansion.pairs();
  // Growing a long list cannot be interrupted, and room that is never touched costs nothing.
  const Index terms = std::ssize(expansion.coefficients) -
                      std::count(expansion.coefficients.begin(), expansion.coefficients.end(), 0.0);
  const Index expected =
      std::min(pairs * space.plan.width,
               terms * (space.plan.entries > 0 ? space.plan.entries : space.plan.width));
  SparseRows rows;
  rows.features.reserve(expected);
  rows.values.reserve(expected);
  for_each_normal(expansion, support_vectors, true, team, [&](Index number, const double* w) {
    while (std::ssize(rows.offsets) <= number) rows.end_row();
    for (Index place = 0; place < space.plan.width; ++place) {
      if (w[place] != 0) rows.append(space.column_at(place), w[place]);
    }
  });
  while (std::ssize(rows.offsets) <= pairs) rows.end_row();
  return rows;
}

void write_normals(const Expansion& expansion, const Vectors& support_vectors, double* out,
                   Team& team) {
  const FeatureSpace& space = support_vectors.space();
  for_each_normal(expansion, support_vectors, false, team, [&](Index number, const double* w) {
    double* row = out + number * support_vectors.matrix().columns;
    for (Index place = 0; place < space.plan.width; ++place) {
      if (w[place] != 0) row[space.column_at(place)] = w[place];
    }
  });
}

Values normals_dot(const Expansion& expansion, const Vectors& support_vectors,
                   const SparseVector& x, Team& team) {
  Values dots(expansion.pairs());
  if (x.empty()) return dots;
  for_each_normal(expansion, support_vectors, false, team, [&](Index number, const double* w) {
    dots[number] = dot(w, x, support_vectors.space());
  });
  return dots;
}

PackedNormals::PackedNormals(const Kernel& kernel, const Expansion& expansion,
                             const Vectors& support_vectors, Values& centre_dots, Team& team)
    : kernel_(kernel),
      pairs_(expansion.pairs()),
      columns_(pairs_ == 1 ? 1 : padded<double>(pairs_)),
      values_(support_vectors.zero_vectors(columns_)) {
  note("normals");
  const FeatureSpace& space = support_vectors.space();
  centre_dots.assign(pairs_, 0.0);
  const auto store = [&](Index number, const double* w) {
    simd::set_column(values_.data(), space.plan.width, columns_, number, w);
    centre_dots[number] = dot(w, space.centre, space);
  };
  for_each_normal(expansion, support_vectors, false, team, store, scales_of(support_vectors));
}

Values PackedNormals::scales_of(const Vectors& points) const {
  if (!kernel_.traits().is_scaled_dot_product) return {};
  Values scales = points.squared_norms();
  kernel_.function().make_terms(kernel_.parameters(), scales);
  return scales;
}

Values PackedNormals::operator()(const Vectors& rows) const {
  Values sums(rows.size() * pairs_);
  const Indices all = index_range(0, rows.size());
  if (pairs_ == 1) {
    rows.project(all, values_.data(), sums.data());
  } else {
    const Buffer<double> products(rows.size() * columns_);
    rows.multiply(all, {values_.data(), rows.width(), columns_},
                  {products.data(), rows.size(), columns_, columns_});
    for (const Index i : all) std::copy_n(&products[i * columns_], pairs_, &sums[i * pairs_]);
  }
  const Values scales = scales_of(rows);
  for (Index i = 0; i < std::ssize(scales); ++i) {
    for (Index p = 0; p < pairs_; ++p) sums[i * pairs_ + p] *= scales[i];
  }
  return sums;
}

}  // namespace pysvm
