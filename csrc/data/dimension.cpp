#include "data/dimension.hpp"

#include "plan/tuning.hpp"
#include "simd/ops.hpp"

namespace pysvm {

double effective_dimension(const Matrix& matrix) {
  constexpr Index count = tuning.data.dimension_pairs;
  const simd::Target& loops = simd::target();
  const Index width = matrix.columns;
  const auto drawn = [&](Index k) { return static_cast<Index>(scramble(k) % matrix.rows); };
  Values differences(count * width);
  Values other(width);
  double squares = 0;
  double crossed = 0;
  for (Index k = 0; k < count; ++k) {
    double* difference = &differences[k * width];
    matrix.read_row(drawn(2 * k), difference);
    matrix.read_row(drawn(2 * k + 1), other.data());
    loops.add_multiple(-1, other.data(), difference, width);
    squares += loops.dot(difference, difference, width) / count;
    for (Index j = 0; j < k; ++j) {
      const double product = loops.dot(difference, &differences[j * width], width);
      crossed += 2 * product * product / (count * (count - 1));
    }
  }
  const double dimension = squares * squares / crossed;
  return dimension > 0 ? dimension : infinity;
}

}  // namespace pysvm
