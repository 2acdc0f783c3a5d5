// A sum that keeps the error of each addition (Knuth's TwoSum), and so has about twice the digits.
#pragma once

namespace pysvm {

template <class T>
class ExactSum {
 public:
  void add(T term) {
    const T next = sum_ + term;
    const T taken = next - sum_;
    lost_ += (sum_ - (next - taken)) + (term - taken);
    sum_ = next;
  }

  T value() const { return sum_ + lost_; }

 private:
  T sum_ = 0;
  T lost_ = 0;
};

}  // namespace pysvm
