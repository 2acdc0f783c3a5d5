#include "data/inverted.hpp"

#include "data/inverted_index.hpp"
#include "plan/tuning.hpp"

namespace pysvm {
namespace {

template <class T>
class InvertedColumns final : public Columns<T> {
 public:
  using typename Columns<T>::Rows;

  InvertedColumns(const SparsePoints& points, IndexSpan chosen, Team& team)
      : Columns<T>(chosen),
        space_(&points.space()),
        common_(points.plan().panel_features),
        index_(points, chosen, team) {
    note("inverted index");
    if (common_ == 0) return;
    note("common columns");
    panels_ = points.panels<T>(chosen, space_->common_features, team);
  }

  bool whole_rows_only() const override { return true; }
  Index tile_width(Index /*height*/) const override { return this->padded_size(); }

  Index tile_height(const Points& /*source*/) const override {
    // No panel is fetched for the tile as a whole, so it may take the room of one too.
    const Index fitting = 2 * tuning.hardware.tile_bytes / (1 + this->padded_size() * size_of<T>);
    return std::clamp<Index>(fitting, 1, tuning.hardware.tile_rows);
  }

  void load(Rows& rows) const override {
    as<SparsePoints>(*rows.source).load(rows.chosen, rows.tile);
  }

  void dots(Rows& rows, Index /*first*/, simd::Tile<T> out) const override {
    if (common_ > 0) {
      simd::ops<T>()
          .dots(space_->plan.inner)
          .sparse(common_entries(rows), {panels_.data(), common_, out.columns}, out);
    } else {
      for (Index k = 0; k < out.rows; ++k) {
        std::fill_n(out.values + k * out.stride, out.columns, T{0});
      }
    }
    index_.add_dots(rows.tile.sparse, out);
  }

 private:
  /// The entries of the loaded rows that the panels hold, numbered as they are there.
  simd::SparseTile<T> common_entries(Rows& rows) const {
    const simd::SparseTile<T> all = rows.tile.sparse;
    const Index count = std::ssize(rows.chosen);
    Index* offsets = rows.spare.offsets.reserve(count + 1);
    Feature* features = rows.spare.features.reserve(count * common_ + 1);
    T* values = rows.spare.values.reserve(count * common_ + 1);
    Index size = offsets[0] = 0;
    for (Index k = 0; k < count; offsets[++k] = size) {
      for (Index at = all.offsets[k]; at < all.offsets[k + 1]; ++at) {
        features[size] = space_->common_features[all.features[at]];
        values[size] = all.values[at];
        size += features[size] != FeatureSpace::listed ? 1 : 0;
      }
    }
    return {offsets, features, values};
  }

  const FeatureSpace* space_;
  Index common_;
  InvertedIndex<T> index_;
  Buffer<T> panels_;
};

}  // namespace

std::unique_ptr<Columns<float>> InvertedPoints::pack_as(float /*type*/, IndexSpan chosen,
                                                        Packing /*packing*/, Team& team) const {
  return std::make_unique<InvertedColumns<float>>(*this, chosen, team);
}

std::unique_ptr<Columns<double>> InvertedPoints::pack_as(double /*type*/, IndexSpan chosen,
                                                         Packing /*packing*/, Team& team) const {
  return std::make_unique<InvertedColumns<double>>(*this, chosen, team);
}

}  // namespace pysvm
