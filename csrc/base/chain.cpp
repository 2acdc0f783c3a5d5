#include "base/chain.hpp"

#include <algorithm>
#include <chrono>

namespace pysvm {

void Chain::run(Index count, double width, const std::function<void(Index)>& task) {
  using Clock = std::chrono::steady_clock;
  const Chain before = *this;
  double work = 0;
  double chains = 0;
  double longest = 0;
  for (Index i = 0; i < count; ++i) {
    spared_ = 0;
    const auto start = Clock::now();
    task(i);
    const double seconds = std::chrono::duration<double>(Clock::now() - start).count();
    work += seconds;
    chains += seconds - spared_;
    longest = std::max(longest, seconds - spared_);
  }
  shared_ = before.shared_ + work;
  spared_ = before.spared_ + work - std::max(longest, chains / width);
}

}  // namespace pysvm
