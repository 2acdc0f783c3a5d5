// Lists whose memory a trace counts, and NumPy's ways of indexing them.
#pragma once

#include <algorithm>
#include <numeric>
#include <span>
#include <vector>

#include "base/trace.hpp"

namespace pysvm {

template <class T>
struct CountingAllocator {
  using value_type = T;

  CountingAllocator() = default;
  template <class Other>
  CountingAllocator(const CountingAllocator<Other>& /*other*/) {}

  T* allocate(std::size_t count) {
    T* block = std::allocator<T>().allocate(count);
    note_bytes(static_cast<Index>(count) * size_of<T>);
    return block;
  }

  void deallocate(T* block, std::size_t count) {
    note_bytes(-static_cast<Index>(count) * size_of<T>);
    std::allocator<T>().deallocate(block, count);
  }

  bool operator==(const CountingAllocator&) const = default;
};

template <class T>
using Vec = std::vector<T, CountingAllocator<T>>;

using Values = Vec<double>;
using ValueSpan = std::span<const double>;
using Indices = Vec<Place>;
using IndexSpan = std::span<const Place>;

/// first, first + 1, ..., last - 1.
inline Indices index_range(Index first, Index last) {
  Indices range(last - first);
  std::iota(range.begin(), range.end(), first);
  return range;
}

/// values[positions]
template <class List>
auto take(const List& values, IndexSpan positions) {
  Vec<typename List::value_type> taken(positions.size());
  for (Index k = 0; k < std::ssize(positions); ++k) taken[k] = values[positions[k]];
  return taken;
}

/// Joins what list(first, last, out) writes and counts for each batch of the numbers below `count`.
template <class Lister>
Indices indices_in_batches(Index count, Lister list) {
  constexpr Index batch = 2048;
  Indices found;
  Place kept[batch + 1];
  for (Index first = 0; first < count; first += batch) {
    const Index size = list(first, std::min(count, first + batch), kept);
    found.insert(found.end(), kept, kept + size);
  }
  return found;
}

/// The numbers below `count` that satisfy `keep`, in order. Free of unpredictable branches.
template <class Predicate>
Indices indices_where(Index count, Predicate keep) {
  return indices_in_batches(count, [&](Index first, Index last, Place* out) {
    Index size = 0;
    for (Index i = first; i < last; ++i) {
      out[size] = static_cast<Place>(i);
      size += keep(i) ? 1 : 0;
    }
    return size;
  });
}

/// A repeatable random order. `draws` counts the numbers that have been drawn.
inline void shuffle(Indices& list, std::uint64_t& draws) {
  for (Index k = std::ssize(list) - 1; k > 0; --k) {
    std::swap(list[k], list[((scramble(++draws) >> 32U) * (k + 1)) >> 32U]);
  }
}

inline double total(ValueSpan values) { return std::accumulate(values.begin(), values.end(), 0.0); }

}  // namespace pysvm
