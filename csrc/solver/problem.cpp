#include "solver/problem.hpp"

#include <algorithm>
#include <cmath>

#include "base/prefetch.hpp"
#include "plan/tuning.hpp"

namespace pysvm {

Problem Problem::part(IndexSpan variables) const {
  return {.target = {},
          .limit = limit.at(variables),
          .roles = take(roles, variables),
          .groups = groups,
          .epsilon = epsilon,
          .rise_share = rise_share,
          .fall_share = fall_share};
}

void make_feasible(const Problem& problem, const PerGroup& sums, Values& beta) {
  constexpr double nearly = 1 - 1e-12;  // a rescaled start misses its bounds by rounding error
  const Index n = problem.size();
  PerGroup missing = sums;
  double mass = 0;
  for (Index v = 0; v < n; ++v) {
    if (beta[v] <= problem.lower(v) * nearly) beta[v] = problem.lower(v);
    if (beta[v] >= problem.upper(v) * nearly) beta[v] = problem.upper(v);
    missing[problem.group(v)] -= beta[v];
    mass += std::abs(beta[v]);
  }
  // Chasing rounding error would lift a variable off its bound, and the intercept follows those.
  const double negligible = rounding_of_sum(mass + std::abs(sums[0]));
  const auto settled = [&] {
    return std::max(std::abs(missing[0]), std::abs(missing[1])) <= negligible;
  };

  // A stride that is prime to n visits all the variables, and spreads a start over sorted data.
  // Each pair of variables that shares a point is visited together, so that their starts cancel.
  const Index pairs = ceil_div(n, 2);
  Index stride = pairs * 618 / 1000 + 1;
  while (std::gcd(stride, pairs) != 1) ++stride;
  stride %= pairs;
  const auto after = [&](Index pair) {
    return pair + stride - (pair + stride < pairs ? 0 : pairs);
  };

  // Free variables go first. Then support vectors shrink, which always suffices for a sum of zero.
  enum class Pass : std::uint8_t { free, shrink, any };
  for (const Pass pass : {Pass::free, Pass::shrink, Pass::any}) {
    if (mass == 0 && pass != Pass::any) continue;  // it would only miss the cache
    Index later = tuning.hardware.strides_ahead * stride % pairs;
    for (Index k = 0, pair = 0; k < pairs && !settled(); ++k, pair = after(pair)) {
      later = after(later);
      request_line(&beta[2 * later]);
      request_line(&problem.roles[2 * later]);
      for (Index v = 2 * pair; v < std::min(n, 2 * pair + 2); ++v) {
        double& rest = missing[problem.group(v)];
        const bool is_free =
            beta[v] != 0 && problem.lower(v) < beta[v] && beta[v] < problem.upper(v);
        if (std::abs(rest) <= negligible || (pass == Pass::free && !is_free)) continue;
        const double lower = pass == Pass::shrink ? std::min(beta[v], 0.0) : problem.lower(v);
        const double upper = pass == Pass::shrink ? std::max(beta[v], 0.0) : problem.upper(v);
        double value = beta[v] + rest;
        if (value <= lower + negligible && rest < 0) value = lower;
        if (value >= upper - negligible && rest > 0) value = upper;
        rest -= value - beta[v];
        beta[v] = value;
      }
    }
  }
}

}  // namespace pysvm
