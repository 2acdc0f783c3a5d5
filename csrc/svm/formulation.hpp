// The five kinds of SVM, each posed as the problem of solver/problem.hpp.
#pragma once

#include "solver/problem.hpp"

namespace pysvm {

enum class Formulation : std::uint8_t { c_svc, nu_svc, one_class, epsilon_svr, nu_svr };

constexpr bool is_classifier(Formulation formulation) {
  return formulation == Formulation::c_svc || formulation == Formulation::nu_svc;
}

/// Whether the coefficients sum to zero, so that a linear kernel's data may be centred.
constexpr bool has_zero_sum(Formulation formulation) {
  return formulation != Formulation::one_class;
}

/// nu-SVR has a rising and a falling variable for each row, side by side.
constexpr Index variables_per_row(Formulation formulation) {
  return formulation == Formulation::nu_svr ? 2 : 1;
}

/// Each formulation reads only its own.
struct Setting {
  double C = 1;
  double nu = 0.5;
  double epsilon = 0.1;
};

struct PosedProblem {
  Problem problem;
  double target_offset = 0;  ///< Taken off the targets, and so due to the intercept.
};

/// A classifier's targets are +1 and -1. A row of zero weight stays at zero and has no influence.
PosedProblem pose(Formulation formulation, const Setting& setting, std::span<const double> targets,
                  std::span<const double> weights);

}  // namespace pysvm
