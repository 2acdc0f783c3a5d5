#include "solver/certificate.hpp"

#include "plan/tuning.hpp"

namespace pysvm {

void Certifier::recompute(Recheck how, IndexSpan chosen, const Repeats& targets, ValueSpan beta,
                          BoundedSums& sums) const {
  Combination support(std::ssize(beta) - std::count(beta.begin(), beta.end(), 0.0));
  for (Index v = 0; v < std::ssize(beta); ++v) {
    if (beta[v] != 0) support.add(points[v], beta[v]);
  }
  for (const Index v : chosen) {
    sums.values[v] = targets[v];
    sums.errors[v] = 0;
  }
  if (how == Recheck::float64) {
    return subtract_product(matrix, Precision::float64, support, points, chosen, sums, team);
  }
  const auto product = [&](IndexSpan rows) {
    return matrix.multiply_precisely(rows, support, team);
  };
  if (!support.points.empty()) subtract_product(std::ref(product), points, chosen, sums);
}

void Certifier::certify(Recheck how, const Problem& problem, double negligible,
                        Variables& variables) const {
  Vec<bool> is_done(variables.size());
  for (double allowance = tuning.algorithm.recheck_allowance;; allowance = 0) {
    Indices near = variables.reaching(variables.extremes(), 1 + allowance);
    std::erase_if(
        near, [&](Index v) { return is_done[v] || variables.residuals.errors[v] <= negligible; });
    if (near.empty()) return;
    note("recheck");
    recompute(how, near, problem.target, variables.beta(), variables.residuals);
    for (const Index v : near) is_done[v] = true;
  }
}

}  // namespace pysvm
