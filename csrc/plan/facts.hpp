// What a plan is made from. None of it depends on the container that the numbers came in.
#pragma once

#include "base/inner_product.hpp"
#include "base/lists.hpp"

namespace pysvm {

struct DataProfile {
  Index rows = 0;
  Index columns = 0;
  double nonzeros = 0;
  // These three are measured only if the data is not dense.
  Index used_columns = 0;  ///< Those in the vocabulary, or all of them.
  Index sampled_rows = 0;
  Vec<Index> recurrences{};     ///< In how many sampled rows each column is, the most common first.
  double dimension = infinity;  ///< The effective one. It is measured only if the plan needs it.
  /// The share of rows that lie too far from the centre for the kernel to go by dot products.
  double far_share = 0;

  double entries_in_a_row() const { return nonzeros / real(std::max<Index>(1, rows)); }
};

/// What moving all the points by one vector does to a model.
enum class Translation : std::uint8_t {
  changes_it,
  changes_nothing,
  changes_its_bias,  ///< If its coefficients sum to zero.
};

struct KernelTraits {
  /// The data are the kernel values.
  bool is_given = false;
  /// The kernel is the dot product, so a sum of points can stand for a sum of values.
  bool is_dot_product = false;
  /// It is the dot product times each point's term.
  bool is_scaled_dot_product = false;
  bool has_gamma = false;
  InnerProduct inner = InnerProduct::plain;
  Translation translation = Translation::changes_it;

  bool allows_centring(bool zero_sum) const {
    return translation == Translation::changes_nothing ||
           (translation == Translation::changes_its_bias && zero_sum);
  }
};

/// The binary problems of one call.
struct Workload {
  Index classes = 1;
  Index pairs = 1;
  Index largest_rows = 0;
  Index typical_rows = 0;  ///< The root of the mean square, since work grows with the square.
  Index variables_per_row = 1;
  bool zero_sum = true;
  // A search has more than one of these.
  Index kernels = 1;
  Index settings = 1;
  Index folds = 1;
  bool is_search = false;
};

/// These decide how long a fit takes. Only through the dot table do they touch its result.
struct Resources {
  Index threads = 1;
  Index cache_bytes = 200 * megabyte;
  /// Twice the caller's data, less any copy that has been made of it.
  Index data_allowance = 0;
};

}  // namespace pysvm
