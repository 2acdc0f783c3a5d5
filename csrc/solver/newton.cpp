#include "solver/newton.hpp"

#include "linalg/cholesky.hpp"
#include "simd/ops.hpp"

namespace pysvm {
namespace {

double dot(const Values& a, const Values& b) {
  return simd::target().dot(a.data(), b.data(), std::ssize(a));
}

/// The quadratic over the free variables, and which of them are still free.
class Face {
 public:
  template <class T>
  Face(Variables& variables, Block<T>& block, IndexSpan free)
      : variables_(&variables),
        free_(free),
        size_(std::ssize(free)),
        kernel_(size_ * size_),
        factor_(size_),
        slopes_(size_),
        members_(variables.groups(), Values(size_)) {
    for (Index a = 0; a < size_; ++a) {
      const T* row = block.row(free[a]);
      for (Index b = 0; b < size_; ++b) kernel_[a * size_ + b] = row[free[b]];
      slopes_[a] = variables.up(free[a]);
      members_[variables.group(free[a])][a] = 1;
    }
  }

  /// Factors K + ridge * diag(K).
  bool factor(double ridge, Team& team) {
    double least = infinity;
    for (Index a = 0; a < size_; ++a) {
      if (diagonal(a) > 0) least = std::min(least, diagonal(a));
    }
    if (least == infinity) return false;
    for (Index a = 0; a < size_; ++a) {
      std::copy(&kernel_[a * size_ + a], kernel_.data() + (a + 1) * size_, factor_.row(a) + a);
      factor_.row(a)[a] += ridge * std::max(diagonal(a), least);
    }
    return factor_.factor(team);
  }

  /// Goes to the lowest point along the Newton direction. Returns whether a bound cut that short.
  bool step() {
    const Values direction = newton_direction();
    Values change(size_);
    for (Index a = 0; a < size_; ++a) {
      if (direction[a] != 0) {
        change[a] = simd::target().dot(&kernel_[a * size_], direction.data(), size_);
      }
    }
    const double descent = dot(slopes_, direction);
    const double curvature = dot(change, direction);
    if (!(descent > 0 && descent < infinity)) return false;

    const double unblocked = curvature > 0 ? descent / curvature : infinity;
    double length = unblocked;
    for (Index a = 0; a < size_; ++a) {
      if (direction[a] == 0) continue;
      const Index v = free_[a];
      const double stop = direction[a] > 0 ? variables_->ceiling(v) : variables_->floor(v);
      length = std::min(length, (stop - variables_->beta()[v]) / direction[a]);
    }
    if (length == infinity) return false;

    for (Index a = 0; a < size_; ++a) {
      if (direction[a] == 0) continue;
      variables_->advance(free_[a], length * direction[a]);
      slopes_[a] -= length * change[a];
      if (!variables_->is_free(free_[a])) drop(a);
    }
    return length < unblocked;
  }

 private:
  double diagonal(Index a) const { return kernel_[a * size_ + a]; }

  /// Makes a vector sum to zero within each group.
  void balance(Values& vector) const {
    for (const Values& members : members_) {
      const double mean = dot(members, vector) / std::max(1.0, dot(members, members));
      simd::target().add_multiple(-mean, members.data(), vector.data(), size_);
    }
  }

  Values newton_direction() {
    balance(slopes_);  // the biases do not change the answer, but would add rounding error
    Values direction = slopes_;
    factor_.solve(direction.data());
    // Each group's multiplier, by elimination: later responses are made to keep earlier sums.
    Vec<Values> responses = members_;
    for (Values& response : responses) factor_.solve(response.data());
    for (Index g = 0; g < std::ssize(members_); ++g) {
      const double pivot = dot(members_[g], responses[g]);
      if (!(pivot > 0)) continue;
      const auto eliminate = [&](Values& vector) {
        simd::target().add_multiple(-dot(members_[g], vector) / pivot, responses[g].data(),
                                    vector.data(), size_);
      };
      eliminate(direction);
      for (Index later = g + 1; later < std::ssize(members_); ++later) eliminate(responses[later]);
    }
    // Twice, because the first pass leaves an error in proportion to what it removed.
    balance(direction);
    balance(direction);
    return direction;
  }

  void drop(Index a) {
    factor_.remove(a);
    slopes_[a] = 0;
    members_[variables_->group(free_[a])][a] = 0;
  }

  Variables* variables_;
  IndexSpan free_;
  Index size_;
  Buffer<double> kernel_;
  Cholesky factor_;
  Values slopes_;
  Vec<Values> members_;  // for each group, 1 at its variables that are still free
};

}  // namespace

template <class T>
double run_newton(Variables& variables, Block<T>& block, IndexSpan free, double most_cycles) {
  note("newton");
  Team& team = block.team();
  const Index count = std::ssize(free);
  Face face(variables, block, free);
  double cycles = newton_start_cycles(count);
  // An indefinite kernel needs a larger ridge. The line search keeps any direction safe.
  constexpr double ridge_growth = 1000;
  double ridge = 8 * roundoff<T> * std::sqrt(static_cast<double>(count));
  while (!face.factor(ridge, team)) {
    team.check_in();
    cycles += newton_start_cycles(count) / 2;
    if (ridge > 1) return cycles;
    ridge *= ridge_growth;
  }
  for (Index steps = 0; steps < count && cycles < most_cycles && face.step(); ++steps) {
    if ((steps + 1) % tuning.stopping.newton_steps_between_check_ins == 0) team.check_in();
    cycles += newton_step_cycles(count);
  }
  return cycles;
}

template double run_newton(Variables&, Block<float>&, IndexSpan, double);
template double run_newton(Variables&, Block<double>&, IndexSpan, double);

}  // namespace pysvm
