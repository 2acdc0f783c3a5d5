#include "svm/class_sums.hpp"

#include "plan/tuning.hpp"

namespace pysvm {

template <class T>
ClassSums<T>::ClassSums(const SupportVectors& support_vectors, const Expansion& expansion,
                        IndexSpan members, Team& team, Packing packing)
    : classes_(expansion.classes()),
      outputs_(expansion.outputs),
      width_(padded<T>(expansion.rows())),
      starts_(expansion.class_starts),
      chosen_(take(support_vectors.columns(), members)),
      columns_(support_vectors.kernel(), support_vectors.points(), chosen_, team, packing),
      coefficients_(padded<T>(columns_.size()) * width_, T{0}) {
  for (Place& start : starts_) {
    start = static_cast<Place>(std::lower_bound(members.begin(), members.end(), start) -
                               members.begin());
  }
  for (Index row = 0; row < expansion.rows(); ++row) {
    team.check_in();
    const Values own =
        take(ValueSpan(expansion.coefficients).subspan(row * expansion.size()), members);
    simd::set_column(coefficients_.data(), columns_.size(), width_, row, own.data());
  }
}

/// For each row, class and coefficient row: adds the sum over that class's support vectors.
template <class T>
void ClassSums<T>::sum_by_class(const Points& source, IndexSpan rows, double* parts) const {
  const Index stride = classes_ * width_;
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
  const auto add_panel = [&](simd::Tile<T> tile, Index row, Index column) {
    Index c = std::upper_bound(starts_.begin(), starts_.end(), column) - starts_.begin() - 1;
    for (; c < classes_ && starts_[c] < column + tile.columns; ++c) {
      const Index begin = std::max<Index>(starts_[c], column);
      const Index count = std::min<Index>(starts_[c + 1], column + tile.columns) - begin;
      for (Index first = 0; first < width_ && count > 0; first += simd::panel_width<T>) {
        const Index across = std::min(simd::panel_width<T>, width_ - first);
        add_product({tile.values + begin - column, tile.rows, count, tile.stride},
                    {&coefficients_[first * columns_.size() + begin * across], count, across},
                    parts + row * stride + c * width_ + first);
      }
    }
  };
  Evaluator<T>(source, columns_, tuning.prediction.least_class_tile_rows)
      .for_each_tile(rows, 0, columns_.size(), [&](simd::Tile<T> tile, Index row, Index column) {
        // Sums end with each panel. So they are short, and the same for any shape of
        // tile.
        for (Index j = 0; j < tile.columns; j += simd::panel_width<T>) {
          add_panel({tile.values + j, tile.rows, std::min(simd::panel_width<T>, tile.columns - j),
                     tile.stride},
                    row, column + j);
        }
      });
}

template <class T>
void ClassSums<T>::add(const Points& source, IndexSpan rows, double* sums) const {
  const Index count = std::ssize(rows);
  const Index pairs = pair_count(classes_, outputs_);
  const Index stride = classes_ * width_;
  note_kernel_values(count * columns_.size());
  const Buffer<double> parts(count * stride, 0.0);
  sum_by_class(source, rows, parts.data());
  for (Index k = 0; k < count; ++k) {
    const double* part = &parts[k * stride];
    double* own = sums + rows[k] * pairs;
    const auto side = [&](ClassPair pair, Index c) {
      return part[c * width_ + pair.coefficient_row(c)];
    };
    for_each_pair(classes_, outputs_, [&](Index number, ClassPair pair) {
      own[number] += side(pair, pair.first) + (classes_ > 1 ? side(pair, pair.second) : 0);
    });
  }
}

template class ClassSums<float>;
template class ClassSums<double>;

}  // namespace pysvm
