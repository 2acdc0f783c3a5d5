#include "base/buffer.hpp"

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace pysvm {

Storage::Storage(Index bytes) {
  constexpr Index huge_page = 2 * megabyte;
  const Index alignment = bytes >= huge_page ? huge_page : vector_bytes;
  // Not make_unique, which would touch it all.
  block_ = {new std::byte[bytes + alignment], Release{bytes}};
  note_bytes(bytes);
  const auto excess =
      static_cast<Index>(reinterpret_cast<std::uintptr_t>(block_.get()) % alignment);
  aligned_ = block_.get() + (alignment - excess) % alignment;
#ifdef __linux__
  if (alignment == huge_page) madvise(aligned_, bytes, MADV_HUGEPAGE);  // a refusal is harmless
#endif
}

void Storage::Release::operator()(const std::byte* block) const {
  note_bytes(-bytes);
  delete[] block;
}

}  // namespace pysvm
