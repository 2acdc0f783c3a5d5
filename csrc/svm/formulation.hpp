// A kind of SVM: how it is posed as the problem of solver/problem.hpp, and how its solution is
// read.
#pragma once

#include "solver/solver.hpp"
#include "svm/outputs.hpp"

namespace pysvm {

enum class SvmType : std::uint8_t { c_svc, nu_svc, one_class, epsilon_svr, nu_svr };

/// Each formulation reads only its own.
struct Setting {
  double C = 1;
  double nu = 0.5;
  double epsilon = 0.1;
};

/// The rows of one binary problem: a view of the caller's targets and weights.
struct Examples {
  IndexSpan rows;
  ValueSpan targets;
  ValueSpan weights;
  /// In a classifier, the class whose sign is +1.
  Index first_class = 0;
  /// If it is not empty, the rows that it marks have no weight.
  std::span<const std::uint8_t> held_out{};
  SideWeights sides{1, 1};

  Index size() const { return std::ssize(rows); }
  double target(Index k) const { return targets[rows[k]]; }
  bool is_positive(Index k) const { return target(k) == real(first_class); }
  double weight(Index k) const {
    return held_out.empty() || held_out[k] == 0 ? weights[rows[k]] : 0;
  }
  /// In a classifier.
  double sided_weight(Index k) const { return weight(k) * sides[is_positive(k) ? 1 : 0]; }
};

struct PosedProblem {
  Problem problem;
  double target_offset = 0;  ///< Taken off the targets, and so due to the intercept.
};

/// A solved problem. The decision function is K beta / divisor + intercept.
struct Outcome {
  Solution solution;
  double divisor = 1;
  double intercept = 0;
};

class Formulation {
 public:
  struct Traits {
    bool classifies = false;
    /// Whether the coefficients sum to zero.
    bool zero_sum = true;
    /// A row's variables lie side by side, and add up to its coefficient.
    Index variables_per_row = 1;
    bool needs_margin = false;
  };

  Formulation(const Formulation&) = delete;
  Formulation& operator=(const Formulation&) = delete;

  const Traits& traits() const { return traits_; }

  /// A row of zero weight stays at zero, and has no influence.
  virtual PosedProblem pose(const Setting& setting, const Examples& examples) const = 0;
  virtual Outcome solve(Solver& solver, PosedProblem posed, const Options& options,
                        Start start) const;

  /// By how much to scale the coefficients of a model, to start from them when C has grown by
  /// `growth`.
  virtual double restart_factor(const Problem& problem, ValueSpan coefficients,
                                double growth) const;

 protected:
  explicit constexpr Formulation(Traits traits) : traits_(traits) {}
  ~Formulation() = default;

 private:
  Traits traits_;
};

const Formulation& formulation_of(SvmType type);

/// By how much to scale a solution when C has grown by `growth`.
double growth_factor(const Problem& problem, ValueSpan beta, double growth);

/// The largest nu that a pair of classes with these total weights allows.
double largest_nu(double first, double second);

}  // namespace pysvm
