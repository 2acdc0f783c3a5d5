// A list of numbers that takes less room if they are all equal, or equal in pairs.
#pragma once

#include "base/lists.hpp"

namespace pysvm {

class Repeats {
 public:
  /// Any number of zeros.
  Repeats() : values_(1), shift_(everything) {}
  explicit Repeats(Values values) : values_(std::move(values)) {}

  double operator[](Index k) const { return values_[k >> shift_]; }
  /// Only before `compact`.
  void set(Index k, double value) {
    assert(shift_ == 0);
    values_[k] = value;
  }

  void compact() {
    const Index count = std::ssize(values_);
    if (count > 0 && std::count(values_.begin(), values_.end(), values_[0]) == count) {
      values_ = Values{values_[0]};
      shift_ = everything;
      return;
    }
    bool is_paired = shift_ == 0 && count % 2 == 0;
    for (Index k = 0; k < count && is_paired; k += 2) is_paired = values_[k] == values_[k + 1];
    if (!is_paired) return;
    Values halved(count / 2);
    for (Index k = 0; k < count / 2; ++k) halved[k] = values_[2 * k];
    values_ = std::move(halved);
    shift_ = 1;
  }

  /// The first `count` of them, in full.
  Values first(Index count) const {
    Values full(count);
    for (Index k = 0; k < count; ++k) full[k] = (*this)[k];
    return full;
  }

  /// Those at some places.
  Repeats at(IndexSpan places) const {
    return shift_ == everything ? *this : Repeats(take(*this, places));
  }

  using value_type = double;

 private:
  static constexpr int everything = std::numeric_limits<Place>::digits;

  Values values_;
  int shift_ = 0;
};

}  // namespace pysvm
