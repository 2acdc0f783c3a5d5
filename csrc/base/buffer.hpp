// Aligned, uninitialised storage for the vector loops.
#pragma once

#include <algorithm>
#include <memory>

#include "base/lists.hpp"

namespace pysvm {

/// The widest vector of any instruction set. Buffers are aligned and padded to it.
inline constexpr Index vector_bytes = 64;

template <class T>
constexpr Index padded(Index count) {
  return round_up(count, vector_bytes / size_of<T>);
}

/// Untyped storage. Large blocks ask for huge pages, which are far cheaper to touch.
class Storage {
 public:
  Storage() = default;
  explicit Storage(Index bytes);

  void* data() const { return aligned_; }
  Index bytes() const { return block_ ? block_.get_deleter().bytes : 0; }

 private:
  struct Release {
    Index bytes;
    void operator()(const std::byte* block) const;
  };

  std::unique_ptr<std::byte[], Release> block_;
  void* aligned_ = nullptr;
};

template <class T>
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(Index count) : storage_(count * size_of<T>) {}
  Buffer(Index count, T value) : Buffer(count) { std::fill_n(data(), count, value); }

  /// Makes room for `count` values. The contents are lost if it has to grow.
  T* reserve(Index count) {
    if (count * size_of<T> > storage_.bytes()) *this = Buffer(count);
    return data();
  }

  T* data() const { return static_cast<T*>(storage_.data()); }
  T& operator[](Index i) const { return data()[i]; }

 private:
  Storage storage_;
};

}  // namespace pysvm
