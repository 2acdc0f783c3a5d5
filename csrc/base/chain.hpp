// Times the jobs of a call on one thread, to tell what any number of threads could make of them.
#pragma once

#include <functional>

#include "base/types.hpp"

namespace pysvm {

class Chain {
 public:
  /// Runs the tasks of a job that would have kept `width` threads busy.
  void run(Index count, double width, const std::function<void(Index)>& task);

  /// The time within such jobs.
  double shared_seconds() const { return shared_; }
  /// The time that endless threads would have saved. The rest of the call is its longest chain.
  double spared_seconds() const { return spared_; }

 private:
  double shared_ = 0;
  double spared_ = 0;
};

}  // namespace pysvm
