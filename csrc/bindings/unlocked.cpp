#include "bindings/unlocked.hpp"

namespace pysvm::bindings {
namespace {

namespace py = pybind11;

/// Once the interpreter is exiting, CPython ends a daemon thread that asks for the GIL by unwinding
/// its stack, which C++ frames do not survive. This parks the thread instead, as Python 3.14 does.
template <class Call>
void park_if_ended(Call call) {
  struct Guard {
    bool returned = false;
    Guard() = default;
    Guard(const Guard&) = delete;
    Guard& operator=(const Guard&) = delete;
    ~Guard() {
      while (!returned) std::this_thread::sleep_for(std::chrono::hours(1));
    }
  } guard;
  call();
  guard.returned = true;
}

}  // namespace

void run_unlocked(Index threads, const std::function<void(Team&)>& work, const Progress* progress,
                  const py::handle& on_progress) {
  PyThreadState* state = PyEval_SaveThread();
  const auto heartbeat = [&] {
    // The C API reports failure by its result, so only the end of the thread can unwind this.
    bool failed = false;
    park_if_ended([&] {
      PyEval_RestoreThread(state);
      failed = PyErr_CheckSignals() != 0;
      if (failed || progress == nullptr || on_progress.is_none()) return;
      PyObject* result =
          PyObject_CallFunction(on_progress.ptr(), "nnd", progress->problems_done.load(),
                                progress->problems.load(), progress->gap.load());
      failed = result == nullptr;
      Py_XDECREF(result);
    });
    const auto error = failed ? std::make_exception_ptr(py::error_already_set()) : nullptr;
    state = PyEval_SaveThread();
    if (error) std::rethrow_exception(error);
  };

  std::exception_ptr failure;
  try {
    Team team(threads, std::ref(heartbeat));
    work(team);
  } catch (...) {
    failure = std::current_exception();
  }
  park_if_ended([&] { PyEval_RestoreThread(state); });
  if (failure) std::rethrow_exception(failure);
}

}  // namespace pysvm::bindings
