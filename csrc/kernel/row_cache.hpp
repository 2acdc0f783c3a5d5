// A least-recently-used cache of equally long rows. Memory is claimed only as rows arrive.
#pragma once

#include <algorithm>
#include <utility>

#include "base/buffer.hpp"
#include "plan/tuning.hpp"

namespace pysvm {

template <class T>
class RowCache {
 public:
  /// Holds two rows however small the budget, because an SMO step needs two.
  RowCache(Index keys, Index row_length, Index budget_bytes)
      : keys_(keys),
        row_length_(row_length),
        capacity_(std::min(keys, std::max<Index>(2, budget_bytes / (row_length * size_of<T>)))) {}

  Index capacity() const { return capacity_; }
  bool is_whole() const { return std::ssize(slots_) == keys_; }
  Index bytes_used() const { return allocated_ * row_length_ * size_of<T>; }

  /// The row, or null. Finding a row counts as using it.
  T* find(Index key) {
    if (slots_.empty() || slot_of_[key] == absent) return nullptr;
    Slot& slot = slots_[slot_of_[key]];
    slot.last_use = ++clock_;
    return slot.row;
  }

  /// Room for a row that is not there yet, at the cost of the least recently used one if need be.
  T* insert(Index key) {
    if (slots_.empty()) slot_of_.assign(keys_, absent);
    assert(slot_of_[key] == absent);
    Index chosen = std::ssize(slots_);
    if (chosen < capacity_) {
      T* const row = fresh_row();
      slots_.push_back({.row = row, .key = key, .last_use = 0});
    } else {
      // A scan is cheap beside computing the row, and keeps a hit down to one store.
      const auto older = [](const Slot& a, const Slot& b) { return a.last_use < b.last_use; };
      chosen = std::min_element(slots_.begin(), slots_.end(), older) - slots_.begin();
      slot_of_[std::exchange(slots_[chosen].key, key)] = absent;
    }
    slot_of_[key] = static_cast<SlotNumber>(chosen);
    return find(key);
  }

  void clear() {
    slots_.clear();
    slabs_.clear();
    allocated_ = 0;
  }

  /// Announces that `rows` more are coming, so that they can share one allocation.
  void expect(Index rows) { expected_ = rows; }

 private:
  struct Slot {
    T* row;
    Index key;
    Index last_use;
  };
  using SlotNumber = std::int32_t;  // no memory holds more rows, each as long as their number
  static constexpr SlotNumber absent = -1;

  T* fresh_row() {
    if (std::ssize(slots_) == allocated_) {
      // Slabs double, so that a large fit gets huge pages.
      const Index first_slab = 1 + tuning.memory.first_slab / (row_length_ * size_of<T>);
      const Index rows =
          std::min(capacity_ - allocated_, std::max({first_slab, allocated_, expected_}));
      next_ = slabs_.emplace_back(rows * row_length_).data();
      allocated_ += rows;
      slots_.reserve(allocated_);
    }
    return std::exchange(next_, next_ + row_length_);
  }

  Index keys_;
  Index row_length_;
  Index capacity_;
  Vec<SlotNumber> slot_of_;
  Vec<Slot> slots_;
  Vec<Buffer<T>> slabs_;
  Index allocated_ = 0;
  Index expected_ = 0;
  T* next_ = nullptr;
  Index clock_ = 0;
};

}  // namespace pysvm
