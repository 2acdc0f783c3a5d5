#include "linear/certificate.hpp"

#include <cmath>
#include <stdexcept>

#include "linear/vectors.hpp"

namespace pysvm::linear {
namespace {

/// Covers the products of errors, and the rounding of sums of terms that are not negative.
constexpr double second_order = 1.001;
/// A row's share of the gap is a difference of terms that the objective bounds. It is rounded a few
/// times, and so are the costs.
constexpr double cancellation = 32 * roundoff<double>;
/// Rounding errors may take this share of the tolerance before they are worth a cure.
constexpr double error_share = 1.0 / 16;

/// A certificate, and how much of its gap is owed to the error of `pull`.
struct Attempt {
  Certificate certificate;
  double doubt;
};

/// Entry j of the pull is within `error` times column j's largest value.
Attempt with_l2(const Iterate& iterate, const LossSums& sums, double error) {
  const ValueSpan largest = iterate.design->largest();
  const Index order = std::ssize(iterate.v);
  const double squares = dot(iterate.v, iterate.v);
  const double doubt = error * error * dot(largest, largest);
  const double distance = sum_over(order, [&](Index j) {
    const double difference = std::abs(iterate.v[j] - iterate.pull[j]) + error * largest[j];
    return difference * difference;
  });
  return {{squares / 2 + sums.loss, distance / 2 + sums.gap, sums}, doubt / 2};
}

Attempt with_l1(const Iterate& iterate, double error) {
  const ValueSpan largest = iterate.design->largest();
  double strongest = 1;
  double noisiest = 0;
  for (Index j = 0; j < std::ssize(iterate.v); ++j) {
    strongest = std::max(strongest, std::abs(iterate.pull[j]) + error * largest[j]);
    noisiest = std::max(noisiest, error * largest[j]);
  }
  const double scale = (1 - 4 * roundoff<double>) / strongest;
  double norm = 0;
  double gap = 0;
  for (Index j = 0; j < std::ssize(iterate.v); ++j) {
    const double size = std::abs(iterate.v[j]);
    norm += size;
    gap += size - scale * (iterate.v[j] * iterate.pull[j] - size * error * largest[j]);
  }
  const LossSums sums = iterate.measure(scale);
  return {{norm + sums.loss, gap + sums.gap, sums}, noisiest * (2 * norm + noisiest * sums.loss)};
}

}  // namespace

double Certificate::relative_gap() const {
  // The optimum is at least the objective less the gap, and at least zero.
  if (gap <= 0) return 0;
  return objective > 2 * gap ? gap / (objective - gap) : 1;
}

Certificate certify(Iterate& iterate, Penalty penalty, double tolerance) {
  const auto attempt = [&](const LossSums& sums, bool compensated) {
    const double error = iterate.gather(compensated) * sums.mass;
    return penalty == Penalty::l2 ? with_l2(iterate, sums, error) : with_l1(iterate, error);
  };
  LossSums sums = iterate.measure();
  // Scores that have followed many steps carry the errors of them all.
  const double fresh_error = iterate.design->score_error(iterate.design->reach(iterate.v));
  const double drift = (iterate.score_error - 4 * fresh_error) * sums.mass;
  if (drift > error_share * tolerance * (sums.loss + sums.mass)) {
    iterate.refresh();
    sums = iterate.measure();
  }
  Attempt found = attempt(sums, false);
  if (found.doubt > error_share * std::max(tolerance * found.certificate.objective,
                                           error_share * found.certificate.gap)) {
    note("compensated sums");
    found = attempt(sums, true);
  }
  Certificate& certificate = found.certificate;
  if (!std::isfinite(certificate.objective)) throw std::overflow_error("the objective overflows");
  certificate.gap = second_order * certificate.gap + cancellation * certificate.objective;
  if (std::isnan(certificate.gap)) certificate.gap = infinity;
  return certificate;
}

}  // namespace pysvm::linear
