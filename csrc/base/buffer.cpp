#include "base/buffer.hpp"

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace pysvm {

Storage::Storage(Index bytes) : bytes_(bytes) {
  constexpr Index huge_page = 2 * megabyte;
  const Index alignment = bytes >= huge_page ? huge_page : vector_bytes;
  block_.reset(new std::byte[bytes + alignment]);  // not make_unique, which would touch it all
  const auto excess =
      static_cast<Index>(reinterpret_cast<std::uintptr_t>(block_.get()) % alignment);
  aligned_ = block_.get() + (alignment - excess) % alignment;
#ifdef __linux__
  if (alignment == huge_page) madvise(aligned_, bytes, MADV_HUGEPAGE);  // a refusal is harmless
#endif
}

}  // namespace pysvm
