// Runs the core without the GIL, while Ctrl-C and the progress bar still work.
#pragma once

#include <pybind11/pybind11.h>

#include "base/context.hpp"

namespace pysvm::bindings {

/// Calls work(context). `on_progress`, if given and not None, gets (problems done, problems, gap)
/// now and then.
void run_unlocked(Index threads, const std::function<void(Context&)>& work,
                  const pybind11::handle& on_progress = pybind11::handle());

}  // namespace pysvm::bindings
