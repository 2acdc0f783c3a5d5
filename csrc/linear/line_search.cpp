#include "linear/line_search.hpp"

#include <cmath>
#include <utility>

#include "plan/tuning.hpp"

namespace pysvm::linear {

double search_line(const std::function<Slope(double)>& function, double first_slope, Slope at_one) {
  constexpr const LinearTuning& settings = tuning.linear;
  double low = 0;
  double high = infinity;
  double length = 1;
  Slope here = at_one;
  double shrinking = 2;
  for (int point = 0; point < settings.most_line_points; ++point) {
    const double newton = length - here.first / here.second;
    if (std::abs(here.first) <= -settings.flat_slope * first_slope &&
        std::abs(newton - length) <= settings.length_accuracy * length) {
      return length;
    }
    (here.first < 0 ? low : high) = length;
    if (high - low <= 4 * roundoff<double> * low) break;
    if (newton > low && newton < high) {
      length = newton;
    } else if (low > 0) {
      length = high < infinity ? std::sqrt(low * high) : 2 * low;
    } else {  // the minimum may be many orders of magnitude away
      length = high / std::exchange(shrinking, std::min(shrinking * shrinking, 1e20));
    }
    here = function(length);
  }
  return low;
}

}  // namespace pysvm::linear
