#include "solver/salvage.hpp"

#include "plan/tuning.hpp"
#include "solver/certificate.hpp"

namespace pysvm {

PerGroup sampled_biases(const Problem& problem, const KernelOperator& matrix, IndexSpan points,
                        double value_cycles, Variables& variables) {
  note("salvage");
  const Index n = variables.size();
  const Index support = n - std::count(variables.beta().begin(), variables.beta().end(), 0.0);
  const double affordable = tuning.stopping.salvage_cycles / (1 + real(support) * value_cycles);
  const auto each =
      static_cast<Index>(std::clamp(affordable, 2.0, real(tuning.stopping.largest_salvage_sample)));

  Indices sample;
  for (int g = 0; g < variables.groups(); ++g) {
    const auto is_member = [&](Index v) { return variables.group(v) == g && problem.limit[v] > 0; };
    Indices members =
        indices_where(n, [&](Index v) { return is_member(v) && variables.is_free(v); });
    if (members.empty()) members = indices_where(n, is_member);
    const Index count = std::min(each, std::ssize(members));
    for (Index k = 0; k < count; ++k) sample.push_back(members[k * std::ssize(members) / count]);
  }
  Team alone(1);
  // Only the sample's residuals are read, so the others may be stale.
  if (variables.residuals.size() != n) variables.residuals = BoundedSums(n);
  Certifier{matrix, points, alone}.recompute(Recheck::float64, sample, problem.target,
                                             variables.beta(), variables.residuals);
  return Variables(variables, sample).biases();
}

}  // namespace pysvm
