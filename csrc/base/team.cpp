#include "base/team.hpp"

#include <algorithm>
#include <cstdlib>
#include <exception>
#include <optional>
#include <utility>

namespace pysvm {
namespace {

using namespace std::chrono_literals;

constexpr auto heartbeat_period = 50ms;
/// Waking a thread costs tens of microseconds, so it stays awake across the serial steps of a fit.
constexpr auto spin_time = 1ms;
/// A helper that is this much later than its tasks explain has probably lost its core.
constexpr auto patience = 60us;
/// The work that repays starting and joining a thread.
constexpr double cycles_to_start = 6e5;

/// How many shared jobs enclose the code that this thread is running.
thread_local int nesting = 0;

/// A thread's own variables, and the runtime's record of its exceptions, are allocated on first
/// use, and glibc aborts if that fails. So they are claimed before the work can use up the memory.
void claim_thread_storage() {
  [[maybe_unused]] const volatile int sink = nesting + std::uncaught_exceptions();
}

/// Whether that is safe on a new thread, while others allocate. Not `new`, which would throw.
bool has_spare_memory() {
  void* volatile block = std::malloc(64 * megabyte);
  const bool found = block != nullptr;
  std::free(block);
  return found;
}

/// Unwinds a thread after another one has failed. The first failure is the one reported.
struct Abandoned : std::exception {};

}  // namespace

struct Team::Job {
  const std::function<void(Index)>* task;
  Index count;
  Index most_helpers;
  int depth;
  std::atomic<Index> next{0};
  std::atomic<bool> cut_off{false};
  Index helpers = 0;
};

Team::Team(Index threads, std::function<void()> heartbeat)
    : size_(std::max<Index>(threads, 1)), heartbeat_(std::move(heartbeat)) {
  claim_thread_storage();
}

Team::~Team() {
  if (workers_.empty()) return;
  closing_ = true;
  announce();
  const auto deadline = Clock::now() + patience;
  while (serving_ > 0 && Clock::now() < deadline) std::this_thread::yield();
  {
    const std::scoped_lock lock(mutex_);
    for (Worker& worker : workers_) {
      if (!worker.leaving) worker.bring_here();
    }
  }
  for (Worker& worker : workers_) worker.thread.join();
}

void Team::check_in() {
  if (abandoned_) throw Abandoned();
  beat();
  const Clock::time_point cut_off = cut_off_.load(std::memory_order_relaxed);
  if (cut_off != Clock::time_point::max() && Clock::now() > cut_off) throw OutOfTime();
}

bool Team::run_until(Clock::time_point cut_off, const std::function<void()>& work) {
  bool finished = true;
  cut_off_ = cut_off;
  try {
    work();
  } catch (const OutOfTime&) {
    finished = false;
  }
  cut_off_ = Clock::time_point::max();
  return finished;
}

void Team::beat() {
  if (!heartbeat_ || std::this_thread::get_id() != caller_) return;
  if (Clock::now() - last_beat_ < heartbeat_period) return;
  heartbeat_();
  last_beat_ = Clock::now();
}

/// Returns false if the job is left to the caller.
bool Team::share(Index count, double cycles, double width, const std::function<void(Index)>& task) {
  if (size_ == 1 && trace_ != nullptr && trace_->times_jobs) {
    trace_->chain.run(count, width, [&](Index i) {
      check_in();
      task(i);
    });
    return true;
  }
  const Index threads = threads_for(cycles, width);
  if (threads > 1) run_shared(count, threads, task);
  return threads > 1;
}

Index Team::threads_for(double cycles, double width) {
  const double useful = std::min(real(size_), width);
  if (useful < 2) return 1;
  if (started_ + 1 >= size_ && idle_ == 0 && nesting > 0) return 1;
  // Many small jobs earn a thread just as one large job does. A lost update only delays that.
  const double seen = solitary_cycles_ + cycles;
  solitary_cycles_ = seen;
  return static_cast<Index>(std::min(useful, 1 + seen / cycles_to_start));
}

void Team::run_shared(Index count, Index threads, const std::function<void(Index)>& task) {
  Job job{.task = &task, .count = count, .most_helpers = threads - 1, .depth = nesting + 1};
  {
    const std::scoped_lock lock(mutex_);
    start_workers(nesting == 0 ? threads - 1 : std::min(size_ - 1, started_ + threads - 1 - idle_));
    jobs_.push_back(&job);
  }
  announce();
  const auto start = Clock::now();
  const Index done_here = work_on(job);
  const auto finish = Clock::now();
  wait_for_helpers(job, finish + patience + 2 * (finish - start) / std::max<Index>(1, done_here));
  if (job.cut_off) throw OutOfTime();
}

void Team::wait_for_helpers(Job& job, Clock::time_point overdue) {
  const bool is_caller = std::this_thread::get_id() == caller_;
  Worker* guest = nullptr;
  while (true) {
    const std::uint64_t seen = edition_;
    {
      const std::scoped_lock lock(mutex_);
      if (guest != nullptr) std::exchange(guest, nullptr)->keep_away(size_);
      if (job.helpers == 0) {
        std::erase(jobs_, &job);
        if (failure_) std::rethrow_exception(failure_);
        return;
      }
    }
    // Only deeper jobs: a task of an outer one could keep this thread away for long.
    if (!help_with_job_below(job.depth, nullptr) &&
        !spin_for_news(seen, std::min(overdue, Clock::now() + spin_time))) {
      if (is_caller && Clock::now() >= overdue) guest = lend_core_to_helper(job);
      sleep_for_news(seen);
    }
    try {
      if (!abandoned_) beat();
    } catch (...) {
      abandon(std::current_exception());
    }
  }
}

Worker* Team::lend_core_to_helper(const Job& job) {
  const std::scoped_lock lock(mutex_);
  for (Worker& worker : workers_) {
    if (worker.job != &job) continue;
    worker.bring_here();
    return &worker;
  }
  return nullptr;
}

void Team::start_workers(Index count) {
  for (; started_ < count; ++started_) {
    Worker& worker = workers_.emplace_back();
    try {
      worker.thread = std::thread([this, &worker] { serve(worker); });
    } catch (const std::exception&) {
      workers_.pop_back();
      started_ = size_;  // the system has no more threads to give: go on with those we have
      return;
    }
    ++serving_;
    worker.keep_away(size_);
  }
}

void Team::serve(Worker& self) {
  const bool can_work = has_spare_memory();
  std::optional<Trace::Scope> tracing;
  if (can_work) {
    claim_thread_storage();
    tracing.emplace(trace_);
  }
  for (std::uint64_t seen = edition_; can_work && !closing_; seen = edition_) {
    if (help_with_job_below(0, &self) || spin_for_news(seen, Clock::now() + spin_time)) continue;
    sleep_for_news(seen);
  }
  const std::scoped_lock lock(mutex_);
  self.leaving = true;
  --serving_;
}

Index Team::work_on(Job& job) {
  Index done = 0;
  const int outer = nesting;
  nesting = job.depth;
  try {
    for (Index i = job.next++; i < job.count; i = job.next++, ++done) {
      check_in();
      (*job.task)(i);
    }
  } catch (const OutOfTime&) {
    job.next = job.count;
    job.cut_off = true;
  } catch (...) {
    job.next = job.count;
    abandon(std::current_exception());
  }
  nesting = outer;
  return done;
}

bool Team::help_with_job_below(int depth, Worker* self) {
  std::unique_lock lock(mutex_);
  const auto open = std::find_if(jobs_.begin(), jobs_.end(), [&](const Job* job) {
    return job->depth > depth && job->next < job->count && job->helpers < job->most_helpers;
  });
  if (open == jobs_.end()) return false;
  Job& job = **open;
  ++job.helpers;
  if (self != nullptr) self->job = &job;
  lock.unlock();
  work_on(job);
  lock.lock();
  --job.helpers;
  if (self != nullptr) self->job = nullptr;
  lock.unlock();
  announce();
  return true;
}

bool Team::spin_for_news(std::uint64_t seen, Clock::time_point deadline) {
  ++idle_;
  // Yielding, unlike a busy pause, lets any other process have the core meanwhile.
  while (edition_ == seen && Clock::now() < deadline) std::this_thread::yield();
  --idle_;
  return edition_ != seen;
}

void Team::sleep_for_news(std::uint64_t seen) {
  std::unique_lock lock(mutex_);
  ++idle_;
  news_.wait_for(lock, heartbeat_period, [&] { return edition_ != seen; });
  --idle_;
}

void Team::announce() {
  {
    const std::scoped_lock lock(mutex_);
    ++edition_;
  }
  news_.notify_all();
}

void Team::abandon(std::exception_ptr reason) {
  const std::scoped_lock lock(mutex_);
  if (!failure_) failure_ = std::move(reason);
  abandoned_ = true;
}

}  // namespace pysvm
