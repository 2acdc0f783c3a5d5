#include "solver/sample.hpp"

#include "plan/tuning.hpp"

namespace pysvm {
namespace {

constexpr const Sampling& sampling = tuning.sampling;

/// The `count` variables whose distances are the least, in order.
Indices nearest(const Vec<float>& distances, Index count) {
  Indices order = index_range(0, std::ssize(distances));
  std::nth_element(order.begin(), order.begin() + count, order.end(), [&](Place a, Place b) {
    return std::pair(distances[a], a) < std::pair(distances[b], b);
  });
  std::sort(order.begin(), order.begin() + count);
  return {order.begin(), order.begin() + count};
}

/// Restores the sums, as far as the doubtful variables have room.
void balance(const Problem& problem, Start& start) {
  Values part = take(start.guess, start.doubtful);
  for (const Index v : start.doubtful) start.guess[v] = 0;
  PerGroup sums = problem.sums;
  for (Index v = 0; v < problem.size(); ++v) sums[problem.group(v)] -= start.guess[v];
  make_feasible(problem.part(start.doubtful), sums, part);
  for (Index k = 0; k < std::ssize(part); ++k) start.guess[start.doubtful[k]] = part[k];
}

}  // namespace

Sample::Sample(const Problem& whole, IndexSpan points)
    : whole_(&whole),
      whole_points_(points),
      chosen_(indices_where(whole.size(),
                            [&](Index v) {
                              return scramble(points[v]) % sampling.divisor == 0 &&
                                     whole.limit[v] > 0;
                            })),
      points_(take(points, chosen_)),
      problem_(whole.part(chosen_)) {
  problem_.target = whole.target.at(chosen_);
  problem_.scale = whole.scale;
  problem_.scale_is_margin = whole.scale_is_margin;

  PerGroup room{};
  PerGroup sampled_room{};
  for (Index v = 0; v < whole.size(); ++v) room[whole.group(v)] += whole.limit[v];
  for (const Index v : chosen_) sampled_room[whole.group(v)] += whole.limit[v];
  growth_ = total(room) / total(sampled_room);
  if (!(growth_ < sampling.most_growth)) growth_ = infinity;
  Values limits = problem_.limit.first(problem_.size());
  for (double& limit : limits) limit *= growth_;
  problem_.limit = Repeats(std::move(limits));
  for (int g = 0; g < whole.groups; ++g) {
    if (std::abs(whole.sums[g]) > growth_ * sampled_room[g]) growth_ = infinity;
  }
  problem_.sums = whole.sums;
}

/// The sample's variables within their own bounds again. A start needs this product anyway.
Iterate Sample::share_of_whole(ValueSpan beta, const KernelOperator& matrix, Precision precision,
                               Team& team) const {
  const Index size = whole_->size();
  Iterate share{Values(size), BoundedSums(size), precision};
  Combination negated(problem_.size());
  for (Index k = 0; k < problem_.size(); ++k) {
    const Index v = chosen_[k];
    const bool is_bounded = beta[k] != 0 && beta[k] == problem_.bound_towards(k, beta[k]);
    share.beta[v] = is_bounded ? whole_->bound_towards(v, beta[k]) : beta[k] / growth_;
    negated.add(points_[k], -share.beta[v]);
  }
  subtract_product(matrix, precision, negated, whole_points_, index_range(0, size), share.product,
                   team);
  return share;
}

Start Sample::extend(ValueSpan beta, const PerGroup& biases, const KernelOperator& matrix,
                     Precision precision, Index most_doubtful, Team& team) const {
  const Problem& whole = *whole_;
  double support = 0;
  double free = 1;
  for (Index k = 0; k < problem_.size(); ++k) {
    support += beta[k] != 0 ? 1 : 0;
    free += beta[k] != 0 && beta[k] != problem_.bound_towards(k, beta[k]) ? 1 : 0;
  }
  const double size = real(problem_.size());
  const bool is_mostly_bounded = free < sampling.most_free_share * support;
  const double share = is_mostly_bounded ? std::min(sampling.doubt * std::sqrt(free / size),
                                                    sampling.most_doubtful_share)
                                         : sampling.doubt_for_each_support * (support + 1) / size;
  if (share > sampling.most_doubtful_share) return {};
  note("start from a sample");

  Start start{Values(whole.size()), share_of_whole(beta, matrix, precision, team)};
  Vec<float> distances(whole.size());
  for (Index v = 0; v < whole.size(); ++v) {
    const double excess =
        whole.target[v] - growth_ * start.known.product.values[v] - biases[whole.group(v)];
    const double rise = whole.upper(v) > 0 ? excess - whole.epsilon : -infinity;
    const double fall = whole.lower(v) < 0 ? -excess - whole.epsilon : -infinity;
    const double urge = std::max(rise, fall);  // to leave zero
    if (is_mostly_bounded && urge > 0) start.guess[v] = rise > 0 ? whole.upper(v) : whole.lower(v);
    distances[v] =
        std::isnan(excess) ? 0 : static_cast<float>(is_mostly_bounded ? std::abs(urge) : -urge);
  }
  for (const Index v : chosen_) start.guess[v] = start.known.beta[v];
  const auto count = static_cast<Index>(share * real(whole.size()));
  start.doubtful = nearest(distances, std::min(count, most_doubtful));
  balance(whole, start);
  return start;
}

}  // namespace pysvm
