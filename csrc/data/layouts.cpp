#include "data/layouts.hpp"

#include <stdexcept>

#include "data/dense.hpp"
#include "data/inverted.hpp"
#include "data/table.hpp"

namespace pysvm {

std::unique_ptr<Points> make_points(const Matrix& matrix, const FeatureSpace& space, Team& team) {
  switch (space.plan.layout) {
    case Layout::dense:
    case Layout::differences:
      return std::make_unique<DensePoints>(matrix, space, team);
    case Layout::sparse:
      return std::make_unique<SparsePoints>(matrix, space, team);
    case Layout::inverted:
      return std::make_unique<InvertedPoints>(matrix, space, team);
    case Layout::table:
      return std::make_unique<TablePoints>(matrix);
  }
  throw std::logic_error("unknown layout");
}

}  // namespace pysvm
