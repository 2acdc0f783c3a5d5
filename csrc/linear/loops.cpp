#include "linear/loops.hpp"

namespace pysvm::linear {

const Loops& loops() {
#define PYSVM_LINEAR_LOOPS(set) &simd::set::linear_loops,
  static const Loops* const all[] = {PYSVM_EACH_TARGET(PYSVM_LINEAR_LOOPS)};
  static const Loops& chosen = *all[simd::target().number];
  return chosen;
}

}  // namespace pysvm::linear
