#include "bindings/unlocked.hpp"

namespace pysvm::bindings {
namespace py = pybind11;

void run_unlocked(Index threads, const std::function<void(Context&)>& work,
                  const py::handle& on_progress) {
  PyThreadState* state = PyEval_SaveThread();
  const Progress* progress = nullptr;
  const auto heartbeat = [&] {
    PyEval_RestoreThread(state);
    bool failed = PyErr_CheckSignals() != 0;
    if (!failed && on_progress && !on_progress.is_none()) {
      PyObject* result =
          PyObject_CallFunction(on_progress.ptr(), "nnd", progress->problems_done.load(),
                                progress->problems.load(), progress->gap.load());
      failed = result == nullptr;
      Py_XDECREF(result);
    }
    const auto error = failed ? std::make_exception_ptr(py::error_already_set()) : nullptr;
    state = PyEval_SaveThread();
    if (error) std::rethrow_exception(error);
  };

  std::exception_ptr failure;
  try {
    Context context(threads, std::ref(heartbeat));
    progress = &context.progress;
    work(context);
  } catch (...) {
    failure = std::current_exception();
  }
  PyEval_RestoreThread(state);
  if (failure) std::rethrow_exception(failure);
}

}  // namespace pysvm::bindings
