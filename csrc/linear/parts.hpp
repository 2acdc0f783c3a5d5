// Shares a sum over rows among threads. The cuts depend on the work alone, and so do the bits.
#pragma once

#include "base/team.hpp"
#include "plan/linear_plan.hpp"
#include "plan/tuning.hpp"

namespace pysvm::linear {

/// Calls body(first, last) on the blocks of a range.
template <class Body>
void for_each_block(Index first, Index last, Index height, Team& team, Body body) {
  for (Index top = first, done = 0; top < last; top += height) {
    if (++done % tuning.linear.blocks_between_check_ins == 0) team.check_in();
    body(top, std::min(last, top + height));
  }
}

/// Has add(first, last, values) add the ranges of [0, count) to `sum` or to zeros of that length,
/// which it then merges into `sum`. Returns the number of parts.
template <class Adder, class Merger = std::plus<>>
Index add_in_parts(Index count, double cycles_each, std::span<double> sum, Team& team, Adder add,
                   Merger merge = {}) {
  const double cycles = real(count) * cycles_each;
  const Index length = std::ssize(sum);
  const Index parts = parts_for(cycles, length);
  Vec<Buffer<double>> others(parts - 1);
  team.for_each(parts, cycles, [&](Index part) {
    if (part > 0) others[part - 1] = Buffer<double>(length, 0.0);
    add(part * count / parts, (part + 1) * count / parts,
        part > 0 ? others[part - 1].data() : sum.data());
  });
  for (const Buffer<double>& other : others) {
    for (Index j = 0; j < length; ++j) sum[j] = merge(sum[j], other[j]);
  }
  return parts;
}

}  // namespace pysvm::linear
