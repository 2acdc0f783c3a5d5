// Chooses the instruction set, once, when the core is first used.
#include <cstdlib>
#include <stdexcept>
#include <xsimd/xsimd.hpp>

#include "simd/ops.hpp"

namespace pysvm::simd {

#define PYSVM_DECLARE(set)   \
  namespace set {            \
  extern const Target loops; \
  }
PYSVM_EACH_TARGET(PYSVM_DECLARE)

namespace {

std::vector<const Target*> runnable() {
  std::vector<const Target*> targets{&baseline::loops};
#ifdef PYSVM_X86
  const auto cpu = xsimd::available_architectures();
  if (cpu.fma3_avx2) targets.push_back(&avx2::loops);
  if (cpu.fma3_avx2 && cpu.avx512bw && cpu.avx512dq) targets.push_back(&avx512::loops);
#endif
  return targets;
}

const Target& choose() {
  const char* wanted = std::getenv("PYSVM_SIMD");  // NOLINT(concurrency-mt-unsafe): read once
  if (wanted == nullptr || *wanted == '\0') return *runnable().back();
  std::string choices;
  for (const Target* candidate : runnable()) {
    if (std::string(wanted) == candidate->name) return *candidate;
    choices += std::string(" ") + candidate->name;
  }
  throw std::invalid_argument("PYSVM_SIMD=" + std::string(wanted) +
                              " is not available on this processor. The choices are:" + choices);
}

}  // namespace

std::vector<std::string> available_targets() {
  std::vector<std::string> names;
  for (const Target* candidate : runnable()) names.emplace_back(candidate->name);
  return names;
}

const Target& target() {
  static const Target& chosen = choose();
  return chosen;
}

}  // namespace pysvm::simd
