// What one call into the core shares: its threads, its deadline and its progress.
#pragma once

#include "base/team.hpp"

namespace pysvm {

/// Written by the work as it goes, and read by whoever shows it.
struct Progress {
  std::atomic<Index> problems{0};
  std::atomic<Index> problems_done{0};
  std::atomic<double> gap{infinity};
};

struct Context {
  using Clock = Team::Clock;

  Team team;
  Progress progress;
  /// After it, solvers end their round and report.
  Clock::time_point deadline = Clock::time_point::max();

  /// `heartbeat` is the team's.
  explicit Context(Index threads, std::function<void()> heartbeat = {})
      : team(threads, std::move(heartbeat)) {}

  bool has_deadline() const { return deadline != Clock::time_point::max(); }
  bool is_late() const { return has_deadline() && Clock::now() > deadline; }
};

}  // namespace pysvm
