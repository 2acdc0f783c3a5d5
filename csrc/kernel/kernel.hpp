// A kernel: one of the functions in kernel/functions/, with its parameters.
#pragma once

#include <string_view>

#include "kernel/precise.hpp"
#include "plan/facts.hpp"

namespace pysvm {

struct KernelParameters {
  double gamma = 1;
  double coef0 = 0;
  Index degree = 3;
};

struct Rounding;
template <class T>
struct KernelTile;

/// What the rest of the core knows of a function. kernel/functions/base.hpp explains each member.
struct KernelFunction {
  const char* name;
  KernelTraits traits;
  bool uses_norms;
  double error_floor;
  double largest_error_scale;
  bool (*is_convex)(const KernelParameters&);
  double (*squared_reach)(const KernelParameters&, double value);
  double (*squared_radius)(const KernelParameters&);
  double (*diagonal)(const KernelParameters&, double squared_norm);
  double (*error_scale)(const KernelParameters&, double squared_norm);
  double (*squared_factor)(const KernelParameters&, double squared_norm, const Rounding&);
  Precise (*precise)(const KernelParameters&, const PairSums&);
  /// Turns squared norms into terms.
  void (*make_terms)(const KernelParameters&, std::span<double> squared_norms);
  void (*apply_float32)(const KernelTile<float>&);
  void (*apply_float64)(const KernelTile<double>&);
};

std::span<const KernelFunction> kernel_functions();

class Kernel {
 public:
  /// Throws std::invalid_argument if no function has the name.
  Kernel(std::string_view name, const KernelParameters& parameters);

  const KernelFunction& function() const { return *function_; }
  const KernelTraits& traits() const { return function_->traits; }
  const KernelParameters& parameters() const { return parameters_; }

  bool is_constant() const { return traits().has_gamma && parameters_.gamma == 0; }
  /// Whether its matrices are sure to be positive semi-definite, so that a fit has one optimum.
  bool is_convex() const { return function_->is_convex(parameters_); }
  double squared_reach(double value) const { return function_->squared_reach(parameters_, value); }
  double squared_radius() const { return function_->squared_radius(parameters_); }

 private:
  const KernelFunction* function_;
  KernelParameters parameters_;
};

}  // namespace pysvm
