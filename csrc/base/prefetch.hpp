// Requests for memory that will soon be read.
#pragma once

#include "base/buffer.hpp"

namespace pysvm {

/// The processor follows a longer range by itself.
inline constexpr Index requested_lines = 6;

/// Hints that a range will soon be read.
template <class T>
void request_memory([[maybe_unused]] const T* first, [[maybe_unused]] const T* last) {
#ifdef __GNUC__
  constexpr Index line = vector_bytes / size_of<T>;
  for (Index k = 0; k < requested_lines; ++k) {
    __builtin_prefetch(first + std::min(k * line, last - first));
  }
#endif
}

/// The same for a length that the processor can predict.
template <class T>
void request_memory([[maybe_unused]] const T* first, [[maybe_unused]] Index count) {
#ifdef __GNUC__
  constexpr Index line = vector_bytes / size_of<T>;
  count = std::min(count, requested_lines * line);
  for (Index k = 0; k < count - 1; k += line) __builtin_prefetch(first + k);
  __builtin_prefetch(first + count - 1);
#endif
}

}  // namespace pysvm
