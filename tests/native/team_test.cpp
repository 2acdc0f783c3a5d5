#include "base/team.hpp"

#include <doctest/doctest.h>

#include "base/buffer.hpp"

namespace pysvm {
namespace {

constexpr double worth_sharing = 1e12;

TEST_CASE("each task runs once, nested ones too") {
  Team team(4);
  std::vector<std::atomic<int>> runs(400);
  team.for_each(20, worth_sharing, [&](Index i) {
    team.for_each(20, worth_sharing, [&](Index j) { ++runs[20 * i + j]; });
  });
  CHECK(std::all_of(runs.begin(), runs.end(), [](const auto& count) { return count == 1; }));
}

TEST_CASE("ranges are cut alike for any number of threads") {
  const auto cuts = [](Index threads) {
    Indices ends(1000);
    Team(threads).for_ranges(
        1000, 8, 5e3, [&](Index first, Index last) { ends[first] = static_cast<Place>(last); });
    return ends;
  };
  CHECK(cuts(1) == cuts(5));
  CHECK(cuts(1)[0] == 8);
}

TEST_CASE("no more tasks run at once than the limit") {
  std::atomic<int> running = 0;
  std::atomic<bool> crowded = false;
  const auto task = [&](Index) {
    if (++running > 2) crowded = true;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    --running;
  };
  Team(6).for_each(40, worth_sharing, task, 2);
  CHECK_FALSE(crowded);
}

TEST_CASE("a task's exception reaches the caller") {
  const auto task = [](Index i) {
    if (i == 50) throw std::range_error("task");
  };
  CHECK_THROWS_AS(Team(3).for_each(100, worth_sharing, task), std::range_error);
}

TEST_CASE("the heartbeat can end endless work") {
  Team team(3, [] { throw std::range_error("heartbeat"); });
  const auto endless = [&](Index) {
    while (true) team.check_in();
  };
  CHECK_THROWS_AS(team.for_each(3, worth_sharing, endless), std::range_error);
}

TEST_CASE("a cut-off ends endless work, and leaves the team usable") {
  Team team(3);
  const auto endless = [&](Index) {
    while (true) team.check_in();
  };
  CHECK_FALSE(team.run_until(Team::Clock::now() + std::chrono::milliseconds(5),
                             [&] { team.for_each(3, worth_sharing, endless); }));
  std::atomic<int> runs = 0;
  CHECK(team.run_until(Team::Clock::time_point::max(),
                       [&] { team.for_each(10, worth_sharing, [&](Index) { ++runs; }); }));
  CHECK(runs == 10);
}

TEST_CASE("a trace counts the paths and the memory of all a team's threads") {
  Trace trace;
  const Trace::Scope scope(&trace);
  Team(3).for_each(30, worth_sharing, [](Index) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    note("newton");
  });
  CHECK(trace.paths[Path("newton").number] == 30);
  for (int turn = 0; turn < 3; ++turn) {
    const Values list(1000);
    const Buffer<float> buffer(500);
  }
  CHECK(trace.peak_bytes() == 10'000);
}

}  // namespace
}  // namespace pysvm
