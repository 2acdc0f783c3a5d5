#include "svm/kernel_sums.hpp"

namespace pysvm {
namespace {

/// A decision value leaves out at most this share of itself, so it has the sign of the whole sum.
constexpr double most_left_out = 1e-10;

}  // namespace

template <class T>
KernelSums<T>::KernelSums(const SupportVectors& support_vectors, const Expansion& expansion,
                          Team& team, Packing packing)
    : expansion_(&expansion),
      pairs_(pair_count(expansion.classes())),
      width_(pairs_ == 1 ? 1 : padded<T>(coefficient_rows(expansion.classes()))),
      kernel_(&support_vectors.kernel()) {
  const Index size = expansion.size();
  Vec<float> factors;
  if (std::is_same_v<T, float>) {
    factors = error_factors(precision_of<T>, *kernel_, support_vectors.points(), roundings());
    for_each_pair(expansion.classes(), [&](Index, ClassPair pair) {
      double& sum = pair_sizes_.emplace_back();
      expansion.for_each_term(pair,
                              [&](Index s, double w) { sum += column_size<T>(w, factors[s]); });
    });
    typical_bound_ = roundoff<T> * *std::max_element(pair_sizes_.begin(), pair_sizes_.end()) *
                     std::accumulate(factors.begin(), factors.end(), 0.0) /
                     real(std::max<Index>(size, 1));
  }
  if (pairs_ == 1) pair_sizes_ = {1};  // its bounds are whole
  if (support_vectors.is_local()) {
    local_sum_.emplace(*kernel_, support_vectors.points(), support_vectors.columns(),
                       expansion.coefficients, factors, team, packing);
    return;
  }
  columns_ = std::make_unique<KernelColumns<T>>(*kernel_, support_vectors.points(),
                                                support_vectors.columns(), team, packing);
  if (pairs_ == 1) {
    sum_.emplace(*columns_, expansion.coefficients, factors);
    return;
  }
  coefficients_ = Buffer<T>(padded<T>(size) * width_, T{0});
  for (Index row = 0; row < coefficient_rows(expansion.classes()); ++row) {
    team.check_in();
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
  const auto add_panel = [&](simd::Tile<T> tile, Index row, Index column) {
    Index c = std::upper_bound(starts.begin(), starts.end(), column) - starts.begin() - 1;
    for (; c < expansion_->classes() && starts[c] < column + tile.columns; ++c) {
      const Index begin = std::max<Index>(starts[c], column);
      const Index count = std::min<Index>(starts[c + 1], column + tile.columns) - begin;
      for (Index first = 0; first < width_ && count > 0; first += simd::panel_width<T>) {
        const Index across = std::min(simd::panel_width<T>, width_ - first);
        add_product({tile.values + begin - column, tile.rows, count, tile.stride},
                    {&coefficients_[first * expansion_->size() + begin * across], count, across},
                    parts + row * stride + c * width_ + first);
      }
    }
  };
  Evaluator<T>(rows, *columns_)
      .for_each_tile(index_range(0, rows.size()), 0, expansion_->size(),
                     [&](simd::Tile<T> tile, Index row, Index column) {
                       // Sums end with each panel. So they are short, and the same for any shape of
                       // tile.
                       for (Index j = 0; j < tile.columns; j += simd::panel_width<T>) {
                         add_panel({tile.values + j, tile.rows,
                                    std::min(simd::panel_width<T>, tile.columns - j), tile.stride},
                                   row, column + j);
                       }
                     });
}

template <class T>
Values KernelSums<T>::packed_sums(const Points& rows) const {
  note_kernel_values(rows.size() * expansion_->size());
  Values sums(rows.size() * pairs_);
  if (sum_) {
    sum_->add(rows, index_range(0, rows.size()), sums.data());
    return sums;
  }
  const Index stride = expansion_->classes() * width_;
  const Buffer<double> parts(rows.size() * stride, 0.0);
  sum_by_class(rows, parts.data());
  for (Index i = 0; i < rows.size(); ++i) {
    const double* part = &parts[i * stride];
    for_each_pair(expansion_->classes(), [&](Index number, ClassPair pair) {
      sums[i * pairs_ + number] = part[pair.first * width_ + pair.coefficient_row(pair.first)] +
                                  part[pair.second * width_ + pair.coefficient_row(pair.second)];
    });
  }
  return sums;
}

template <class T>
Values KernelSums<T>::operator()(const Points& rows, ValueSpan intercepts) const {
  if (!local_sum_) return packed_sums(rows);
  Values sums = (*local_sum_)(rows, index_range(0, rows.size()), {}).values;
  for (Place i = 0; i < rows.size(); ++i) {
    if (local_sum_->left_out() > most_left_out * std::abs(sums[i] + intercepts[0])) {
      sums[i] = local_sum_->whole_sum(rows, i);
    }
  }
  return sums;
}

template <class T>
Values KernelSums<T>::with_bounds(const Points& rows, Vec<float>& errors) const {
  const Vec<float> factors = error_factors(precision_of<T>, *kernel_, rows, roundings());
  if (local_sum_) {
    BoundedSums sums = (*local_sum_)(rows, index_range(0, rows.size()), factors);
    errors = std::move(sums.errors);
    return std::move(sums.values);
  }
  errors.assign(rows.size(), 0);
  if (!sum_) {
    for (Index i = 0; i < rows.size(); ++i) errors[i] = widened(0, roundoff<T> * factors[i]);
    return packed_sums(rows);
  }
  Values sums(rows.size());
  sum_->add(rows, index_range(0, rows.size()), factors, sums.data(), errors.data());
  note_kernel_values(rows.size() * expansion_->size());
  return sums;
}

template class KernelSums<float>;
template class KernelSums<double>;

}  // namespace pysvm
