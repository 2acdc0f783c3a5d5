#include "base/trace.hpp"

#include <utility>

namespace pysvm {
namespace {

thread_local Trace* installed = nullptr;

}  // namespace

Trace* Trace::current() { return installed; }

Trace::Scope::Scope(Trace* trace) : outer_(std::exchange(installed, trace)) {
  if (trace != nullptr) has_ever_traced = true;
}

Trace::Scope::~Scope() { installed = outer_; }

void Trace::add_bytes(Index bytes) {
  const Index now = bytes_ += bytes;
  for (Index peak = peak_bytes_; peak < now;) peak_bytes_.compare_exchange_weak(peak, now);
}

void Trace::add_choices(const Choices& choices) {
  const std::scoped_lock lock(mutex_);
  choices_.insert(choices.begin(), choices.end());
}

Trace::Choices Trace::choices() const {
  const std::scoped_lock lock(mutex_);
  return choices_;
}

void note(Path path) {
  if (Trace* trace = installed) ++trace->paths[path.number];
}

void note_kernel_values(Index count) {
  if (Trace* trace = installed) trace->kernel_values += count;
}

void note_steps(Index count) {
  if (Trace* trace = installed) trace->steps += count;
}

}  // namespace pysvm
