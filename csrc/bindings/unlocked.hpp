// Runs the core without the GIL, while Ctrl-C and the progress bar still work.
#pragma once

#include <pybind11/pybind11.h>

#include "solver/options.hpp"

namespace pysvm::bindings {

/// Calls work(team). `on_progress`, unless None, gets (problems done, problems, gap) now and then.
void run_unlocked(Index threads, const std::function<void(Team&)>& work,
                  const Progress* progress = nullptr,
                  const pybind11::handle& on_progress = pybind11::handle());

}  // namespace pysvm::bindings
