#include "data/points.hpp"

namespace pysvm {

double Points::squared_distance(Index i, const Points& others, Index j) const {
  SparseVector x;
  SparseVector y;
  read_nonzeros(matrix_, i, x);
  read_nonzeros(others.matrix_, j, y);
  double sum = 0;
  for_each_of_either(x, y, [&](Feature, double a, double b) { sum += (a - b) * (a - b); });
  return sum;
}

void Vectors::add_to(double* w, IndexSpan rows, ValueSpan factors) const {
  // With large C or unscaled columns, the terms are far larger than their sum.
  const Buffer<double> lost = zero_vectors(1);
  const auto add = [&](simd::ChosenRows run, Index first) {
    simd::target().add_rows(run, factors.data() + first, w, lost.data());
  };
  for_each_run(rows, std::ref(add));
}

void Vectors::project(IndexSpan rows, const double* w, double* out) const {
  for_each_run(rows, [w, out](simd::ChosenRows run, Index first) {
    simd::target().project(run, w, out + first);
  });
}

}  // namespace pysvm
