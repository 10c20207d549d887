#include "spmm/schedule.hpp"

#include "layout/conversion_map.hpp"
#include "spmm/tuning.hpp"
#include "spmm/types.hpp"

namespace sparse::spmm {
namespace {

/// Whether a lane can reach any row of B with 32-bit factors.
bool is_near(const DenseView& b, int64_t rows, int bytes) {
  return rows <= UINT32_MAX && b.row_stride * bytes <= UINT32_MAX;
}

/// Matrix cores need aligned rows, and gain more than the copy costs.
bool needs_packing(const DenseView& b, int bytes, bool has_large_blocks) {
  const bool for_cores = has_large_blocks && bytes <= 2 && (b.cols | b.row_stride | b.member_stride) * bytes % 16 != 0;
  return !b.has_consecutive_rows() || !is_near(b, 0, bytes) || for_cores;
}

}  // namespace

bool is_plain_csr(const Layout& a, bool transposed) {
  const std::optional<Layout> rows = a.by_rows(transposed);
  return rows && rows->format == Format::csr && a.structure == SPARSE_GENERAL && a.batch.patterns() <= 1;
}

Schedule::Schedule(Context& context, const sparse_matrix_s& a, bool transposed, const Operands& operands,
                   Planning planning, std::optional<int64_t> longest_line)
    : layout_(a.layout),
      transposed_(transposed),
      types_(operands.types),
      values_stride_(operands.values_stride),
      planning_(planning) {
  if (operands.c.rows == 0 || operands.c.cols == 0 || operands.c.count == 0) return;
  const DenseView& b = operands.b;
  const TypeCombination& types = kSpmmTypes[types_];
  const int bytes = info(types.input).bytes;
  const std::optional<Layout> by_rows = a.layout.by_rows(transposed);
  const bool plain = is_plain_csr(a.layout, transposed);
  const bool planned = planning != Planning::none;
  const bool compresses = !plain && planned && !(by_rows && a.layout.is_blocked());
  layout_ = by_rows.value_or(a.layout);
  stacked_ = compresses && a.layout.batch.patterns() > 1;
  picks_ = plain && (planned ? !info(types.compute).complex : operands.fusion.picks());
  if (needs_packing(b, bytes, by_rows && layout_.block_cols >= 16) || (stacked_ && b.count > 1))
    packed_ = Packed(context, b, bytes);
  if (plain) csr_.pattern = layout_.lines();
  if (compresses) compress_matrix(context, a, operands);

  const Operands seen = adapted(context.only_loading(), operands);
  if (plain || compresses) {
    choose_for_csr(context, seen, compresses ? longest_row(context, csr_.pattern) : longest_line);
  } else if (by_rows) {
    route_ = is_near(seen.b, b.rows, bytes) && suits_cores(context.device, layout_, seen) ? Route::block_cores
                                                                                          : Route::blocks;
  } else {
    route_ = Route::scatter;
  }
  if (planning_ == Planning::constant && values_.size() + dense_copy_.size() > 0) {
    a.require_values("the sparse matrix");
    update_values(context, a.values);
  }
}

void Schedule::compress_matrix(Context& context, const sparse_matrix_s& a, const Operands& operands) {
  const int64_t count = operands.c.count;
  const int64_t shift = stacked_ && operands.b.count > 1 ? operands.b.rows : 0;
  csr_ = compress(context, a, {.transposed = transposed_, .stack = stacked_ ? count : 1, .stack_shift = shift}, false);
  if (!stacked_ && values_stride_ != 0) value_sets_ = count;
  if (csr_.sources.data) values_ = {context, value_sets_ * csr_.pattern.nnz * info(a.type).bytes};
}

void Schedule::choose_for_csr(Context& context, const Operands& operands, std::optional<int64_t> longest) {
  const CsrPattern& pattern = csr_.pattern;
  const int bytes = info(kSpmmTypes[types_].input).bytes;
  if (!is_near(operands.b, std::max(pattern.rows, pattern.cols), bytes)) {
    layout_ = Layout::of(pattern);
    route_ = Route::blocks;
    picks_ = false;
    return;
  }
  route_ = Route::rows;
  rows_ = schedule_rows(context, pattern, operands, longest, picks_);

  const double density = static_cast<double>(pattern.nnz) / static_cast<double>(pattern.rows) /
                         static_cast<double>(std::max<int64_t>(pattern.cols, 1));
  if (planning_ == Planning::constant && density >= kDenseDensity && operands.c.cols >= kDenseColumns &&
      operands.values_stride == 0 && suits_cores(context.device, operands) &&
      Profile(context, pattern).order() == RowOrder::strictly_sorted) {
    dense_copy_ = Bytes(context, dense_copy_size(pattern) * bytes).filled(0);
  }
}

const char* Schedule::kernel() const {
  static constexpr const char* kNames[] = {"nothing", "rows", "dense-cores", "blocks", "block-cores", "scatter"};
  return dense_copy_.size() > 0 ? "dense-cores" : rows_.wide ? "wide-rows" : kNames[static_cast<int>(route_)];
}

void Schedule::update_values(const Queue& queue, const void* values) const {
  if (planning_ != Planning::constant) return;
  if (values_.size() > 0) values = gather(queue, values);
  if (dense_copy_.size() > 0)
    write_dense_copy(queue, csr_.pattern, {.types = types_, .values = values}, dense_copy_.data());
}

const void* Schedule::gather(const Queue& queue, const void* values) const {
  write_values(queue, values_.data(), csr_.pattern.nnz, values, kSpmmTypes[types_].matrix,
               {.sources = csr_.sources, .sets = value_sets_, .stride = values_stride_});
  return values_.data();
}

Operands Schedule::adapted(const Queue& queue, Operands operands) const {
  operands.b = packed_.of(queue, operands.b);
  operands.stacked = stacked_;
  if (values_.size() > 0) {
    operands.values = planning_ == Planning::constant ? values_.data() : gather(queue, operands.values);
    operands.values_stride = value_sets_ > 1 ? csr_.pattern.nnz : 0;
  }
  return operands;
}

void Schedule::launch(const Queue& queue, Route route, const Operands& operands) const {
  switch (route) {
    case Route::rows: return multiply_rows(queue, csr_.pattern, rows_, operands);
    case Route::dense_cores: return multiply_dense_copy(queue, csr_.pattern, dense_copy_.data(), operands);
    case Route::blocks: return multiply_blocks(queue, layout_, operands);
    case Route::block_cores: return multiply_on_cores(queue, layout_, operands);
    default: return;
  }
}

void Schedule::load(const Context& context, Operands operands) const {
  const Queue queue = context.only_loading();
  operands = adapted(queue, operands);
  launch(queue, route_, operands);
  if (route_ == Route::block_cores) launch(queue, Route::blocks, operands);
  if (dense_copy_.size() > 0) launch(queue, Route::dense_cores, operands);
  operands.fusion.reduction = SPARSE_REDUCE_MAX;
  if (picks_) launch(queue, Route::rows, operands);
}

void Schedule::run(Context& context, Operands operands) const {
  if (route_ == Route::nothing) return;
  if (operands.fusion.picks() && !picks_)
    fail(SPARSE_ERROR_NOT_SUPPORTED, "max and min need fewer than 2^32 rows and columns");
  operands = adapted(context, operands);
  if (route_ == Route::scatter) return scatter(context, layout_, transposed_, operands);
  // Matrix cores depend on the alignment of arrays, which may have changed since the plan was made.
  if (operands.fusion.picks()) return launch(context, Route::rows, operands);
  if (dense_copy_.size() > 0 && suits_cores(context.device, operands))
    return launch(context, Route::dense_cores, operands);
  const bool misaligned = route_ == Route::block_cores && !suits_cores(context.device, layout_, operands);
  launch(context, misaligned ? Route::blocks : route_, operands);
}

}  // namespace sparse::spmm
