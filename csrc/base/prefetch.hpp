// Requests for memory that will soon be read.
#pragma once

#include "base/buffer.hpp"

namespace pysvm {

/// The processor follows a longer range by itself.
inline constexpr Index requested_lines = 6;

/// Hints that a value will soon be read.
inline void request_line([[maybe_unused]] const void* address) {
#ifdef __GNUC__
  __builtin_prefetch(address);
  asm volatile("");  // or GCC finds that a caller has no effect, and drops it
#endif
}

/// The same for a range.
template <class T>
void request_memory(const T* first, const T* last) {
  constexpr Index line = vector_bytes / size_of<T>;
  for (Index k = 0; k < requested_lines; ++k) {
    request_line(first + std::min(k * line, last - first));
  }
}

/// The same for a length that the processor can predict.
template <class T>
void request_memory(const T* first, Index count) {
  constexpr Index line = vector_bytes / size_of<T>;
  count = std::min(count, requested_lines * line);
  for (Index k = 0; k < count - 1; k += line) request_line(first + k);
  request_line(first + count - 1);
}

}  // namespace pysvm
