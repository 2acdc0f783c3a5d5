#include "plan/layout.hpp"

#include <stdexcept>

#include "plan/tuning.hpp"
#include "simd/ops.hpp"

namespace pysvm {
namespace {

constexpr const Costs& costs = tuning.costs;
constexpr const Hardware& hardware = tuning.hardware;

double sparse_dot_cycles(const DataProfile& data) {
  return costs.sparse_start + data.entries_in_a_row() * costs.sparse_term;
}

/// An index, and panels for the columns that so many rows have that lists of them would be slower.
LayoutPlan inverted_layout(const DataProfile& data) {
  const double entries = data.entries_in_a_row();
  const auto most_common = static_cast<Index>(tuning.data.common_columns_for_each_entry * entries);
  double terms = 0;
  double saving = 0;
  Index common = 0;
  for (Index k = 0; k < std::ssize(data.recurrences); ++k) {
    const double in_one_row = real(data.recurrences[k]) / real(data.sampled_rows);
    const double in_two_rows =
        in_one_row * real(data.recurrences[k] - 1) / real(data.sampled_rows - 1);
    terms += in_two_rows;
    const double gain = in_two_rows * costs.listed_term - in_one_row * costs.common_term;
    if (gain <= 0 || k >= most_common) continue;
    saving += gain;
    common = k + 1;
  }
  const bool pays = saving >= tuning.data.least_common_saving;
  return {.layout = Layout::inverted,
          .width = data.used_columns + 1,
          .entries = 1 + static_cast<Index>(entries),
          .panel_features = pays ? common : 0,
          .listed_entries = 1 + static_cast<Index>(entries),
          .copy_bytes = static_cast<Index>(data.nonzeros) *
                        (size_of<Feature> + size_of<double>)+data.rows * size_of<Index>,
          .tile_rows = 2 * hardware.tile_rows,
          .terms = terms,
          .dot_cycles = costs.sparse_start + terms * costs.listed_term - (pays ? saving : 0),
          .pass_cycles = costs.sparse_pass_start + entries * costs.sparse_pass_term,
          .outer_cycles = entries * (costs.sparse_outer_entry + entries)};
}

/// The same rows as beside an index, but with every column in panels.
LayoutPlan sparse_layout(const DataProfile& data, LayoutPlan plan) {
  plan.layout = Layout::sparse;
  plan.panel_features = plan.width;
  plan.listed_entries = 0;
  plan.dot_cycles = sparse_dot_cycles(data) *
                    (plan.width > hardware.widest_sparse_panel ? costs.wide_panel_slowdown : 1);
  return plan;
}

LayoutPlan cheapest_layout(const DataProfile& data, double most_panel_values) {
  if (data.far_share > tuning.data.most_far_share) {
    LayoutPlan plan = dense_layout(data.columns);
    plan.layout = Layout::differences;
    return plan;
  }
  if (is_dense(data)) return dense_layout(data.columns);
  const LayoutPlan inverted = inverted_layout(data);
  const LayoutPlan sparse = sparse_layout(data, inverted);
  const bool fills_panels =
      sparse.width <= hardware.widest_sparse_panel ||
      data.entries_in_a_row() > tuning.data.least_panel_density * real(sparse.width);
  const bool fits = real(data.rows * sparse.width) <= most_panel_values;
  return fills_panels && fits && sparse.dot_cycles < inverted.dot_cycles ? sparse : inverted;
}

}  // namespace

const char* name_of(Layout layout) {
  switch (layout) {
    case Layout::dense:
      return "dense";
    case Layout::differences:
      return "differences";
    case Layout::sparse:
      return "sparse";
    case Layout::inverted:
      return "inverted";
    case Layout::table:
      return "table";
  }
  throw std::logic_error("unknown layout");
}

double LayoutPlan::value_cycles(Precision precision) const {
  return (dot_cycles + costs.function) * real(bytes_of(precision)) / size_of<float>;
}

Index LayoutPlan::packed_bytes(Precision precision) const {
  // An entry of a list has a column's number beside its value.
  return std::max(size_of<Index>, (panel_features + 2 * listed_entries) * bytes_of(precision));
}

Index LayoutPlan::task_rows(Index rows) const {
  return tile_rows *
         std::clamp<Index>(rows / (tile_rows * hardware.least_tasks), 1, hardware.task_tiles);
}

Index LayoutPlan::chunk_columns(Precision precision) const {
  const Index fitting = hardware.chunk_bytes / packed_bytes(precision);
  const Index columns = listed_entries > 0
                            ? std::max(fitting, hardware.least_index_chunk)
                            : std::clamp(fitting, hardware.least_chunk, hardware.largest_chunk);
  return round_up(columns, simd::panel_width<char> / bytes_of(precision));
}

bool is_dense(const DataProfile& data) {
  const double slowdown =
      data.columns > hardware.widest_sparse_panel ? costs.wide_panel_slowdown_against_dense : 1;
  return slowdown * sparse_dot_cycles(data) >= real(data.columns) * costs.dense_term;
}

bool needs_vocabulary(const DataProfile& data) {
  return real(data.columns) >
         tuning.data.columns_for_each_nonzero * data.nonzeros + real(hardware.widest_sparse_panel);
}

bool may_take_differences(const DataProfile& data) {
  return data.rows > 0 && (is_dense(data) || data.columns <= tuning.data.widest_differences);
}

LayoutPlan plan_layout(const DataProfile& data, InnerProduct inner, double most_panel_values) {
  LayoutPlan plan = cheapest_layout(data, most_panel_values);
  plan.inner = inner;
  plan.dot_cycles *= costs.inner_product_factors[static_cast<int>(inner)];
  return plan;
}

LayoutPlan dense_layout(Index columns) {
  const double width = real(columns);
  return {.layout = Layout::dense,
          .width = columns,
          .panel_features = columns,
          .tile_rows = hardware.tile_rows,
          .terms = width,
          .dot_cycles = width * costs.dense_term,
          .pass_cycles = costs.dense_pass_start + width * costs.dense_pass_term,
          .outer_cycles = width * (costs.dense_outer_entry + width * costs.dense_outer_pair)};
}

LayoutPlan table_layout(InnerProduct inner) {
  return {.layout = Layout::table,
          .inner = inner,
          .tile_rows = 2 * hardware.tile_rows,
          .dot_cycles = costs.lookup};
}

}  // namespace pysvm
