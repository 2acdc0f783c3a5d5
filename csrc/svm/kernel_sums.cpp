#include "svm/kernel_sums.hpp"

namespace pysvm {

template <class T>
KernelSums<T>::KernelSums(const Kernel& kernel, const Points& support_vectors,
                          const Expansion& expansion, Team& team, Packing packing)
    : expansion_(&expansion),
      pairs_(pair_count(expansion.classes())),
      width_(pairs_ == 1 ? 1 : padded<T>(coefficient_rows(expansion.classes()))),
      columns_(kernel, support_vectors,
               kernel.kind == KernelKind::precomputed ? expansion.support
                                                      : index_range(0, expansion.size()),
               team, packing),
      coefficients_(padded<T>(expansion.size()) * width_, T{0}) {
  // One pair takes a plain vector. More take panels in which a support vector's coefficients lie
  // side by side, so that applying them is one more matrix product.
  const Index size = expansion.size();
  for (Index row = 0; row < coefficient_rows(expansion.classes()); ++row) {
    simd::set_column(coefficients_.data(), size, width_, row,
                     expansion.coefficients.data() + row * size);
  }
}

/// For each row, class and coefficient row: adds the sum over that class's support vectors.
template <class T>
void KernelSums<T>::sum_by_class(const Points& rows, double* parts) const {
  const Indices& starts = expansion_->class_starts;
  const Index stride = expansion_->classes() * width_;
  Buffer<T> scratch;
  const auto add_product = [&](simd::Tile<T> values, simd::Panels<T> factors, double* target) {
    const Index across = factors.columns;
    if constexpr (std::is_same_v<T, double>) {
      simd::ops<T>().dense_dots(values, factors, {target, values.rows, across, stride}, true);
    } else {  // short sums in float32, gathered in float64
      T* sums = scratch.reserve(values.rows * across);
      simd::ops<T>().dense_dots(values, factors, {sums, values.rows, across, across}, false);
      for (Index k = 0; k < values.rows; ++k) {
        for (Index j = 0; j < across; ++j) target[k * stride + j] += sums[k * across + j];
      }
    }
  };
  const auto add_tile = [&](simd::Tile<T> tile, Index row, Index column) {
    Index c = std::upper_bound(starts.begin(), starts.end(), column) - starts.begin() - 1;
    for (; c < expansion_->classes() && starts[c] < column + tile.columns; ++c) {
      const Index begin = std::max(starts[c], column);
      const Index count = std::min(starts[c + 1], column + tile.columns) - begin;
      for (Index first = 0; first < width_; first += simd::panel_width<T>) {
        const Index across = std::min(simd::panel_width<T>, width_ - first);
        add_product({tile.values + begin - column, tile.rows, count, tile.stride},
                    {&coefficients_[first * expansion_->size() + begin * across], count, across},
                    parts + row * stride + c * width_ + first);
      }
    }
  };
  Evaluator<T>(rows, columns_)
      .for_each_tile(index_range(0, rows.size()), 0, expansion_->size(), add_tile);
}

template <class T>
std::vector<double> KernelSums<T>::operator()(const Points& rows) const {
  std::vector<double> sums(rows.size() * pairs_);
  if (pairs_ == 1) {
    Evaluator<T>(rows, columns_)
        .add_weighted_sums(index_range(0, rows.size()), coefficients_.data(), sums.data());
    return sums;
  }
  const Index stride = expansion_->classes() * width_;
  const Buffer<double> parts(rows.size() * stride, 0.0);
  sum_by_class(rows, parts.data());
  for (Index i = 0; i < rows.size(); ++i) {
    const double* part = &parts[i * stride];
    for_each_pair(expansion_->classes(), [&](Index number, ClassPair pair) {
      sums[i * pairs_ + number] =
          part[pair.first * width_ + pair.second - 1] + part[pair.second * width_ + pair.first];
    });
  }
  return sums;
}

template class KernelSums<float>;
template class KernelSums<double>;

}  // namespace pysvm
