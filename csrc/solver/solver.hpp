// Solves one problem after another over the same points, to a gap that holds in float64.
//
// Kernel values and the last solution carry over, so folds and neighbouring values of C are cheap.
#pragma once

#include <variant>

#include "kernel/gram.hpp"
#include "solver/certificate.hpp"
#include "solver/options.hpp"

namespace pysvm {

/// A point from which to start, or at which the solver ended.
struct Iterate {
  std::vector<double> beta;
  BoundedSums product;  ///< K beta
  /// The unit roundoff of the coarsest kernel values that went into `product`.
  double roundoff = 0;
  bool was_scaled = false;

  explicit Iterate(Index size) : beta(size), product{beta, beta} {}
  void scale(double factor);
};

struct Solution {
  Iterate iterate;
  PerGroup levels;
  Summary summary;
};

class Solver {
 public:
  /// Variable v belongs to points[v].
  Solver(const KernelMatrix& matrix, Indices points, Index cache_bytes);

  /// Starts from the feasible point nearest to `guess`. `known` saves work if it is close to that.
  Solution solve(const Problem& problem, const Options& options, std::vector<double> guess,
                 Iterate known);

  /// Recomputes in float64 the product of some variables.
  void recompute(Iterate& iterate, IndexSpan chosen) const;

  /// The size of an ordinary kernel value.
  double typical_value() const { return errors_.typical_value(); }

 private:
  struct Run;

  template <class T>
  Gram<T>& gram();
  template <class T>
  void start(Run& run, Iterate known);
  template <class T>
  Status refine(Run& run, double tolerance);
  template <class T>
  Status minimise_and_polish(Run& run, double tolerance);
  template <class T>
  Status minimise(Run& run, double tolerance);
  template <class T>
  void restart_from_interior(Run& run);
  Solution solve_capped(const Problem& problem, const Options& options, double noise,
                        std::vector<double> guess, Iterate known);
  Status reach(Run& run, double tolerance);
  Status reach_relative_to_margin(Run& run);
  bool wants_float32(const Problem& problem, double tolerance) const;

  const KernelMatrix* matrix_;
  Indices points_;
  Index cache_bytes_;
  ErrorModel errors_;
  std::variant<std::monostate, Gram<float>, Gram<double>> gram_;  // one at a time fills the cache
};

}  // namespace pysvm
