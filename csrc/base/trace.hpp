// A record of what calls into the core did: their plan, their paths, their work and their memory.
//
// It is found through the thread, because an allocator has no other way to it. A team's threads
// take over their caller's. Without a trace, recording costs one test.
#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <string>

#include "base/chain.hpp"
#include "base/paths.hpp"

namespace pysvm {

class Trace {
 public:
  using Choices = std::map<std::string, std::string>;

  static Trace* current();

  /// Makes a trace, or none, this thread's for as long as it lives.
  class Scope {
   public:
    explicit Scope(Trace* trace);
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

   private:
    Trace* outer_;
  };

  std::array<std::atomic<Index>, path_names.size()> paths{};  ///< How often each was taken.
  std::atomic<Index> kernel_values{0};
  std::atomic<Index> steps{0};
  /// Only for a call on one thread.
  bool times_jobs = false;
  Chain chain;

  /// Negative for memory that is given back.
  void add_bytes(Index bytes);
  Index peak_bytes() const { return peak_bytes_; }

  void add_choices(const Choices& choices);
  Choices choices() const;

 private:
  std::atomic<Index> bytes_{0};
  std::atomic<Index> peak_bytes_{0};
  mutable std::mutex mutex_;
  Choices choices_;
};

void note(Path path);
void note_kernel_values(Index count);
void note_steps(Index count);

/// Allocations are so frequent that they look at this before they look for their thread's trace.
inline std::atomic<bool> has_ever_traced{false};

inline void note_bytes(Index bytes) {
  if (!has_ever_traced.load(std::memory_order_relaxed)) return;
  if (Trace* trace = Trace::current()) trace->add_bytes(bytes);
}

}  // namespace pysvm
