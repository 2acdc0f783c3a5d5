#include "linear/hessian.hpp"

#include "linalg/symmetric.hpp"
#include "linear/parts.hpp"

namespace pysvm::linear {
namespace {

constexpr const Hardware& hardware = tuning.hardware;

using FactorOf = std::function<double(Index row)>;

void add_dense(const Design& design, IndexSpan rows, const FactorOf& factor_of, double* sum,
               Team& team) {
  const Matrix& matrix = design.matrix();
  const Index stride = padded<double>(design.width());
  const Index height =
      std::min(std::ssize(rows), design.width() <= hardware.narrow_row ? hardware.narrow_outer_rows
                                                                       : hardware.product_depth);
  SymmetricProducts products(team);
  const Buffer<double> values(height * stride, 0.0);
  const Values origin(matrix.columns);
  Values factors(height);
  for (Index top = 0; top < std::ssize(rows); top += height) {
    team.check_in();
    const simd::Tile<double> tile{values.data(), std::min(height, std::ssize(rows) - top), stride,
                                  stride};
    if (!matrix.is_csr()) {
      simd::ops<double>().load_rows(matrix, &rows[top], origin.data(), {0, matrix.columns}, tile);
    }
    for (Index k = 0; k < tile.rows; ++k) {
      if (matrix.is_csr()) matrix.read_row(rows[top + k], &values[k * stride]);
      values[k * stride + matrix.columns] = design.constant();
      factors[k] = factor_of(rows[top + k]);
    }
    products.add_outer(tile, factors.data(), {sum, design.width(), stride, stride});
  }
}

void add_sparse(const Design& design, IndexSpan rows, const FactorOf& factor_of, double* sum,
                Team& team) {
  const Index stride = padded<double>(design.width());
  const Index last = design.width() - 1;
  const double constant = design.constant();
  for (Index k = 0; k < std::ssize(rows); ++k) {
    if ((k + 1) % tuning.stopping.rows_between_check_ins == 0) team.check_in();
    const double factor = factor_of(rows[k]);
    design.matrix().visit_row(rows[k],
                              [&](const auto* values, const Feature* features, Index count) {
                                for (Index a = 0; a < count; ++a) {
                                  double* line = sum + features[a] * stride;
                                  const double scaled = factor * values[a];
                                  for (Index b = a; b < count; ++b) {
                                    line[features[b]] += scaled * values[b];
                                  }
                                  line[last] += scaled * constant;
                                }
                              });
    sum[last * stride + last] += factor * constant * constant;
  }
}

/// Adds the rows' weighted outer products to the upper triangle of a padded square.
void add_outer_products(const Design& design, IndexSpan rows, const FactorOf& factor_of,
                        double* sum, Team& team) {
  const auto add = design.plan().densifies ? add_dense : add_sparse;
  const std::span square(sum, design.width() * padded<double>(design.width()));
  add_in_parts(std::ssize(rows), design.plan().outer_cycles, square, team,
               [&](Index first, Index last, double* part) {
                 add(design, rows.subspan(first, last - first), factor_of, part, team);
               });
}

}  // namespace

Hessian::Hessian(const Iterate& iterate)
    : iterate_(&iterate), stride_(padded<double>(iterate.design->order())) {}

Indices Hessian::changes(const Indices& curved) const {
  Indices rows;
  std::set_symmetric_difference(curved.begin(), curved.end(), curved_.begin(), curved_.end(),
                                std::back_inserter(rows));
  return rows;
}

/// Subtractions leave errors in proportion to all that has passed through the sum.
bool Hessian::starts_afresh(const Indices& curved, Index changes) const {
  return iterate_->design->outputs() > 1 || changes >= std::ssize(curved) ||
         changed_ + changes > tuning.linear.turnovers * std::ssize(curved);
}

double Hessian::update_cycles(const Indices& curved) const {
  const Design& design = *iterate_->design;
  const Index changed = std::ssize(changes(curved));
  const Index rows = starts_afresh(curved, changed) ? std::ssize(curved) : changed;
  return real(rows * design.outputs()) * design.plan().outer_cycles;
}

void Hessian::update(const Indices& curved) {
  const Design& design = *iterate_->design;
  const Loss& loss = *iterate_->loss;
  const Indices changed = changes(curved);
  curved_ = curved;
  if (!starts_afresh(curved, std::ssize(changed))) {
    note("updated hessian");
    changed_ += std::ssize(changed);
    const auto factor_of = [&](Index row) {
      return std::binary_search(curved.begin(), curved.end(), row) ? loss.cost(row)
                                                                   : -loss.cost(row);
    };
    return add_outer_products(design, changed, factor_of, sum_.data(), *iterate_->team);
  }
  changed_ = 0;
  std::fill_n(sum_.reserve(design.order() * stride_), design.order() * stride_, 0.0);
  if (design.outputs() > 1) return build_blocks(curved);
  add_outer_products(
      design, curved, [&](Index row) { return loss.cost(row); }, sum_.data(), *iterate_->team);
}

/// There is a block for each pair of outputs, which few rows have a part in.
void Hessian::build_blocks(const Indices& curved) {
  const Design& design = *iterate_->design;
  const Index outputs = design.outputs();
  const Index stride = padded<double>(design.width());
  const double cycles = real(std::ssize(curved) * outputs) * design.plan().outer_cycles;
  iterate_->team->for_each(outputs * outputs, cycles, [&](Index number) {
    const Index a = number / outputs;
    const Index b = number % outputs;
    if (a > b) return;
    const auto factor_of = [&](Index row) {
      return iterate_->loss->curvature(row, &iterate_->duals[row * outputs], a, b);
    };
    const Indices rows =
        take(curved,
             indices_where(std::ssize(curved), [&](Index k) { return factor_of(curved[k]) != 0; }));
    if (rows.empty()) return;
    const Buffer<double> block(design.width() * stride, 0.0);
    add_outer_products(design, rows, factor_of, block.data(), *iterate_->team);
    for (Index i = 0; i < design.width(); ++i) {
      for (Index j = 0; j < design.width(); ++j) {
        const auto [top, side] = std::minmax({design.place(a, i), design.place(b, j)});
        sum_[top * stride_ + side] = block[std::min(i, j) * stride + std::max(i, j)];
      }
    }
  });
}

}  // namespace pysvm::linear
