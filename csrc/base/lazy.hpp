// A value that is built on first use, by whichever thread asks.
#pragma once

#include <atomic>
#include <memory>

namespace pysvm {

/// It takes no lock, which a fork could leave held. Of two threads that build, one drops its copy.
template <class T>
class Lazy {
 public:
  Lazy() = default;
  Lazy(const Lazy&) = delete;
  Lazy& operator=(const Lazy&) = delete;
  ~Lazy() { delete value_.load(); }

  template <class Builder>
  const T& get(Builder build) const {
    const T* value = value_;
    if (value == nullptr) {
      std::unique_ptr<const T> built(new T(build()));
      if (value_.compare_exchange_strong(value, built.get())) value = built.release();
    }
    return *value;
  }

 private:
  mutable std::atomic<const T*> value_{nullptr};
};

}  // namespace pysvm
