// A thread that can be told where to run. That matters on Linux, and does nothing elsewhere.
#pragma once

#include <thread>

#include "base/types.hpp"

namespace pysvm {

/// The thread must not have ended when it is moved.
struct Worker {
  std::thread thread;
  const void* job = nullptr;  ///< What it is helping with.
  bool leaving = false;

  /// The scheduler may leave a new thread on its parent's core for longer than a whole fit takes.
  /// This bars it from the caller's core, if there are enough cores for a team of this size.
  void keep_away(Index team_size);

  /// A worker that has lost its core to another process would be waited for, for milliseconds.
  /// This gives it the core of the thread that is waiting.
  void bring_here();
};

}  // namespace pysvm
