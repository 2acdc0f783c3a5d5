#include "base/worker.hpp"

#ifdef __linux__
#include <pthread.h>
#include <sched.h>
#endif

namespace pysvm {

#ifdef __linux__

void Worker::keep_away(Index team_size) {
  cpu_set_t cores;
  const int here = sched_getcpu();
  if (here < 0 || sched_getaffinity(0, sizeof(cores), &cores) != 0) return;
  if (CPU_COUNT(&cores) >= team_size) CPU_CLR(here, &cores);
  pthread_setaffinity_np(thread.native_handle(), sizeof(cores), &cores);
}

void Worker::bring_here() {
  cpu_set_t cores;
  const int here = sched_getcpu();
  if (here < 0 || here >= CPU_SETSIZE) return;
  CPU_ZERO(&cores);
  CPU_SET(here, &cores);
  pthread_setaffinity_np(thread.native_handle(), sizeof(cores), &cores);
}

#else

void Worker::keep_away(Index /*team_size*/) {}
void Worker::bring_here() {}

#endif

}  // namespace pysvm
