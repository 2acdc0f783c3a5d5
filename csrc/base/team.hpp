// The threads of one call into the core, and the way to interrupt them.
//
// A team lives for one fit or one prediction. Its threads start when work first justifies them
// and are joined before the call returns. Nothing is shared between calls, so concurrent calls,
// fork and interpreter exit need no special handling.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <list>
#include <mutex>
#include <vector>

#include "base/trace.hpp"
#include "base/worker.hpp"

namespace pysvm {

/// Leaves the work in hand once a team's cut-off has passed. The team itself stays usable.
struct OutOfTime : std::exception {};

class Team {
 public:
  using Clock = std::chrono::steady_clock;

  /// `heartbeat` runs about twenty times a second on the calling thread. If it throws, all work
  /// is abandoned and the exception leaves the core.
  explicit Team(Index threads, std::function<void()> heartbeat = {});
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  ~Team();

  Index size() const { return size_; }

  /// Runs task(0) ... task(count - 1), started in that order, at most `limit` at a time.
  /// `cycles` is the rough cost of all of them: small jobs stay on the calling thread.
  /// Tasks may call for_each themselves; threads with nothing else to do then help.
  template <class Task>
  void for_each(Index count, double cycles, Task task, Index limit = unlimited) {
    const double width =
        std::min(static_cast<double>(std::min(count, limit)), cycles / cycles_to_share);
    if (width >= 2 && share(count, cycles, width, std::ref(task))) return;
    for (Index i = 0; i < count; ++i) {
      if (i > 0) check_in();
      task(i);
    }
  }

  /// Cuts [0, count) into ranges whose lengths are multiples of `step`, and runs task(first, last)
  /// on each. The cuts do not depend on the number of threads.
  template <class Task>
  void for_ranges(Index count, Index step, double cycles_each, Task task) {
    const Index length = round_up(1 + static_cast<Index>(task_cycles / (1 + cycles_each)), step);
    for_each(ceil_div(count, length), static_cast<double>(count) * cycles_each,
             [&](Index part) { task(part * length, std::min(count, (part + 1) * length)); });
  }

  /// Long-running code calls this often. It throws if the work has been abandoned or cut off.
  void check_in();

  /// Runs `work`, but lets OutOfTime end it from `cut_off` on. Returns whether it finished.
  /// Not for use inside a task.
  bool run_until(Clock::time_point cut_off, const std::function<void()>& work);

 private:
  struct Job;

  /// Long enough to hide the cost of claiming a task, short enough to share a job evenly.
  static constexpr double task_cycles = 4e4;

  /// The work that repays handing a job to a thread that runs already.
  static constexpr double cycles_to_share = 1e5;

  bool share(Index count, double cycles, double width, const std::function<void(Index)>& task);
  Index threads_for(double cycles, double width);
  void run_shared(Index count, Index threads, const std::function<void(Index)>& task);
  void start_workers(Index count);
  Index work_on(Job& job);
  void wait_for_helpers(Job& job, Clock::time_point overdue);
  Worker* lend_core_to_helper(const Job& job);
  void serve(Worker& self);
  bool help_with_job_below(int depth, Worker* self);
  bool spin_for_news(std::uint64_t seen, Clock::time_point deadline);
  void sleep_for_news(std::uint64_t seen);
  void announce();
  void beat();
  void abandon(std::exception_ptr reason);

  Index size_;
  std::function<void()> heartbeat_;
  std::thread::id caller_ = std::this_thread::get_id();
  Trace* trace_ = Trace::current();
  Clock::time_point last_beat_ = Clock::now();
  std::atomic<Clock::time_point> cut_off_{Clock::time_point::max()};

  std::mutex mutex_;  // guards workers_, jobs_, failure_ and each job's helpers
  std::condition_variable news_;
  std::list<Worker> workers_;
  std::vector<Job*> jobs_;
  std::exception_ptr failure_;
  std::atomic<std::uint64_t> edition_{0};  // changes whenever a waiting thread should look again
  std::atomic<Index> started_{0};
  std::atomic<Index> serving_{0};
  std::atomic<Index> idle_{0};
  std::atomic<double> solitary_cycles_{0};
  std::atomic<bool> abandoned_{false};
  std::atomic<bool> closing_{false};
};

}  // namespace pysvm
