// The five kinds of SVM. A row's weight is s, and the weights add up to S.
#include <stdexcept>

#include "svm/formulation.hpp"

namespace pysvm {
namespace {

/// C * weight, which is zero for a zero weight even if C is infinite.
double bound(double C, double weight) { return weight > 0 ? C * weight : 0; }

Problem with_variables(Index count, Role role) {
  return {.target = Repeats(Values(count)),
          .limit = Repeats(Values(count)),
          .roles = Vec<Role>(count, role)};
}

double total_weight(const Examples& examples) {
  double sum = 0;
  for (Index k = 0; k < examples.size(); ++k) sum += examples.weight(k);
  return sum;
}

constexpr Role rising{.group = 0, .rises = 1, .falls = 0};
constexpr Role falling{.group = 0, .rises = 0, .falls = 1};
constexpr Role falling_apart{.group = 1, .rises = 0, .falls = 1};
constexpr Role two_sided{.group = 0, .rises = 1, .falls = 1};

/// Regression is measured from the median target, so that a large offset costs no precision.
PosedProblem centred(Problem problem, const Examples& examples) {
  Values used;
  used.reserve(examples.size());
  for (Index k = 0; k < examples.size(); ++k) {
    if (examples.weight(k) > 0) used.push_back(examples.target(k));
  }
  const auto middle = used.begin() + std::ssize(used) / 2;
  std::nth_element(used.begin(), middle, used.end());
  const auto [lowest, highest] = std::minmax_element(used.begin(), used.end());
  for (Index v = 0; v < problem.size(); ++v) problem.target.set(v, problem.target[v] - *middle);
  problem.scale = *highest > *lowest ? *highest - *lowest : 1;
  return {std::move(problem), *middle};
}

/// beta = y alpha with 0 <= alpha <= C s, and t = y.
class CSvc final : public Formulation {
 public:
  constexpr CSvc() : Formulation({.classifies = true}) {}

  PosedProblem pose(const Setting& setting, const Examples& examples) const override {
    Problem problem = with_variables(examples.size(), rising);
    for (Index k = 0; k < examples.size(); ++k) {
      problem.target.set(k, examples.is_positive(k) ? 1 : -1);
      problem.roles[k] = examples.is_positive(k) ? rising : falling;
      problem.limit.set(k, bound(setting.C, examples.sided_weight(k)));
    }
    return {std::move(problem)};
  }
};

/// beta = y alpha with 0 <= alpha <= s, t = 0, and each class's alpha summing to nu S / 2.
/// Dividing by the margin brings the solution to the scale of C-SVC.
class NuSvc final : public Formulation {
 public:
  constexpr NuSvc() : Formulation({.classifies = true, .needs_margin = true}) {}

  PosedProblem pose(const Setting& setting, const Examples& examples) const override {
    Problem problem = with_variables(examples.size(), rising);
    PerGroup room{};
    for (Index k = 0; k < examples.size(); ++k) {
      problem.roles[k] = examples.is_positive(k) ? rising : falling_apart;
      problem.limit.set(k, examples.weight(k));
      room[problem.group(k)] += examples.weight(k);
    }
    // The caller has checked nu, but a fold can be a little less balanced than the whole.
    const bool fits = setting.nu < largest_nu(room[0], room[1]);
    const double share =
        std::min({fits ? setting.nu * (room[0] + room[1]) / 2 : infinity, room[0], room[1]});
    problem.groups = 2;
    problem.sums = {share, -share};
    problem.scale_is_margin = true;
    return {std::move(problem)};
  }

  Outcome solve(Solver& solver, PosedProblem posed, const Options& options,
                Start start) const override {
    Solution solution = solver.solve(posed.problem, options, std::move(start));
    const auto [first, second] = solution.biases;
    // Under an indefinite kernel the classes can end on each other's sides. The margin and
    // beta' K beta are then negative, and the division turns the model round.
    const double margin = margin_between(solution.biases);
    double divisor = solution.summary.objective < 0 ? margin : std::abs(margin);
    if (divisor == 0) divisor = 1;
    return {std::move(solution), divisor, (first / 2 + second / 2) / divisor};
  }

  /// Undoes the division by the margin, as far as the bounds allow.
  double restart_factor(const Problem& problem, ValueSpan coefficients,
                        double /*growth*/) const override {
    double mass = 0;
    double fullest = 0;
    double leaning = 0;
    for (Index v = 0; v < problem.size(); ++v) {
      mass += std::abs(coefficients[v]);
      leaning += problem.group(v) == 0 ? coefficients[v] : -coefficients[v];
      if (problem.limit[v] > 0) {
        fullest = std::max(fullest, std::abs(coefficients[v]) / problem.limit[v]);
      }
    }
    return fullest > 0 ? std::copysign(std::min(2 * problem.sums[0] / mass, 1 / fullest), leaning)
                       : 1;
  }
};

/// 0 <= beta <= s, t = 0, and beta sums to nu S.
class OneClass final : public Formulation {
 public:
  constexpr OneClass() : Formulation({.zero_sum = false}) {}

  PosedProblem pose(const Setting& setting, const Examples& examples) const override {
    Problem problem = with_variables(examples.size(), rising);
    for (Index k = 0; k < examples.size(); ++k) problem.limit.set(k, examples.weight(k));
    problem.scale = problem.sums[0] = setting.nu * total_weight(examples);
    return {std::move(problem)};
  }

  /// The scores are sums of kernel values, so they are as small as those are.
  Outcome solve(Solver& solver, PosedProblem posed, const Options& options,
                Start start) const override {
    Options strict = options;
    strict.tolerance *= std::min(1.0, solver.typical_value());
    return Formulation::solve(solver, std::move(posed), strict, std::move(start));
  }
};

/// |beta| <= C s, t = y, and the tube as the 1-norm term. With no tube, and the bounds of the two
/// sides scaled by 1 - q and q, it fits the quantile q.
class EpsilonSvr final : public Formulation {
 public:
  constexpr EpsilonSvr() : Formulation({}) {}

  PosedProblem pose(const Setting& setting, const Examples& examples) const override {
    Problem problem = with_variables(examples.size(), two_sided);
    for (Index k = 0; k < examples.size(); ++k) {
      problem.target.set(k, examples.target(k));
      problem.limit.set(k, bound(setting.C, examples.weight(k)));
    }
    problem.epsilon = setting.epsilon;
    problem.fall_share = examples.sides[0];
    problem.rise_share = examples.sides[1];
    return centred(std::move(problem), examples);
  }
};

/// A row has a rising and a falling variable. Each kind sums to C nu S / 2 in size.
class NuSvr final : public Formulation {
 public:
  constexpr NuSvr() : Formulation({.variables_per_row = 2}) {}

  PosedProblem pose(const Setting& setting, const Examples& examples) const override {
    Problem problem = with_variables(2 * examples.size(), rising);
    for (Index k = 0; k < examples.size(); ++k) {
      for (const Index v : {2 * k, 2 * k + 1}) {
        problem.target.set(v, examples.target(k));
        problem.limit.set(v, bound(setting.C, examples.weight(k)));
      }
      problem.roles[2 * k + 1] = falling_apart;
    }
    const double share = setting.C * setting.nu * total_weight(examples) / 2;
    problem.groups = 2;
    problem.sums = {share, -share};
    return centred(std::move(problem), examples);
  }

  Outcome solve(Solver& solver, PosedProblem posed, const Options& options,
                Start start) const override {
    Solution solution = solver.solve(posed.problem, options, std::move(start));
    if (!is_limit(solution.summary.status) && has_cancelling_pair(solution.iterate.beta)) {
      return without_tube(solver, std::move(posed), options, std::move(solution));
    }
    const double intercept = solution.biases[0] / 2 + solution.biases[1] / 2 + posed.target_offset;
    return {std::move(solution), 1, intercept};
  }

 private:
  static bool has_cancelling_pair(ValueSpan beta) {
    for (Index v = 0; v < std::ssize(beta); v += 2) {
      if (beta[v] != 0 && beta[v + 1] != 0) return true;
    }
    return false;
  }

  /// A row's two variables cancel only if the tube has no width. The model shows just their sum,
  /// which has lost digits. So this merges them, and finishes without the limit on their sizes,
  /// which does not bind.
  Outcome without_tube(Solver& solver, PosedProblem posed, Options options, Solution first) const {
    note("no tube");
    posed.problem.groups = 1;
    posed.problem.sums = {};
    for (Role& role : posed.problem.roles) role.group = 0;
    Values merged = std::move(first.iterate.beta);
    first.iterate = {};
    for (Index v = 0; v < std::ssize(merged); v += 2) {
      merged[v] = merged[v + 1] = merged[v] + merged[v + 1];  // clipping leaves it with one of them
    }
    options.most_steps -= first.summary.steps;
    Outcome outcome =
        Formulation::solve(solver, std::move(posed), options, {std::move(merged), {}});
    outcome.solution.summary.steps += first.summary.steps;
    return outcome;
  }
};

template <class Kind>
const Formulation& instance() {
  static constexpr Kind only;
  return only;
}

}  // namespace

Outcome Formulation::solve(Solver& solver, PosedProblem posed, const Options& options,
                           Start start) const {
  Solution solution = solver.solve(posed.problem, options, std::move(start));
  const double intercept = solution.biases[0] + posed.target_offset;
  return {std::move(solution), 1, intercept};
}

double Formulation::restart_factor(const Problem& problem, ValueSpan coefficients,
                                   double growth) const {
  return growth_factor(problem, coefficients, growth);
}

double growth_factor(const Problem& problem, ValueSpan beta, double growth) {
  constexpr double nearly = 1 - 1e-9;  // a bound that was scaled back is off by rounding error
  if (growth == 1 || !(growth > 0 && growth < infinity)) return 1;
  Index bounded = 0;
  Index support = 0;
  for (Index v = 0; v < problem.size(); ++v) {
    if (beta[v] == 0) continue;
    ++support;
    bounded += std::abs(beta[v]) * std::max(growth, 1.0) >=
                       std::abs(problem.bound_towards(v, beta[v])) * nearly
                   ? 1
                   : 0;
  }
  return real(bounded) > tuning.algorithm.bounded_share_to_scale * real(support) ? growth : 1;
}

double largest_nu(double first, double second) {
  return 2 * std::min(first, second) / (first + second);
}

const Formulation& formulation_of(SvmType type) {
  switch (type) {
    case SvmType::c_svc:
      return instance<CSvc>();
    case SvmType::nu_svc:
      return instance<NuSvc>();
    case SvmType::one_class:
      return instance<OneClass>();
    case SvmType::epsilon_svr:
      return instance<EpsilonSvr>();
    case SvmType::nu_svr:
      return instance<NuSvr>();
  }
  throw std::logic_error("unknown type of SVM");
}

}  // namespace pysvm
