#include "data/columns.hpp"

#include "data/points.hpp"
#include "plan/tuning.hpp"

namespace pysvm {

template <class T>
Index Columns<T>::tile_height(const Points& source) const {
  return source.plan().tile_rows;
}

template <class T>
Index Columns<T>::tile_width(Index height) const {
  constexpr Index panel = simd::panel_width<T>;
  const Index fitting = tuning.hardware.tile_bytes / (height * panel * size_of<T>);
  return panel * std::clamp<Index>(fitting, 1, tuning.hardware.tile_panels);
}

template class Columns<float>;
template class Columns<double>;

}  // namespace pysvm
