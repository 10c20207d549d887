#include "spmv/kernels/walkers.cuh"

namespace sparse::spmv {
namespace {

/// Sums a lane's share of a piece of a long row.
template <class Types, class Walker>
struct PieceOfRow : RowWalks<Types, Walker> {
  using Compute = typename Types::Compute;

  SPARSE_DEVICE Compute operator()(const LineShare& share, Range<int64_t> piece) const {
    const int64_t row = share.line * this->long_rows.lines.height + share.place;
    Compute sum{};
    if (row >= this->rows) return sum;
    this->walker.walk(sum, this->product, this->task_of(share.member, row, share.lane, share.lanes),
                      [=](int64_t steps) {
                        return Range<int64_t>{piece.begin, std::min(piece.end, steps)};
                      });
    return sum;
  }
};

/// A line is the rows that are stored together, and so are equally long: a block row, a slice, or all those of ELL.
Lines lines_of(const Layout& a, int64_t count) {
  if (a.slots() == 0 || a.rows == 0) return {};
  if (a.format == Format::ell || a.format == Format::hyb)
    return {.count = 1, .steps = a.width, .height = a.rows, .members = count};
  const int64_t unit = a.format == Format::sliced_ell ? a.width : 1;
  return {.count = a.lines().rows,
          .steps = a.has_offsets() ? a.stored / unit : a.lines().rows * a.width,
          .offsets = a.has_offsets() ? a.offsets : IndexArray{},
          .base = a.base,
          .unit = unit,
          .height = std::min(unit * a.block_rows, a.rows),
          .members = count,
          .offsets_stride = a.batch.offsets_stride};
}

Splitting splitting_for(const Problem& problem) {
  const Layout& a = problem.by_rows.value();
  const Policy& policy = problem.policy;
  const int64_t rows = a.rows * problem.count;
  const int64_t lanes = lanes_per_row(problem.device, policy, a, rows);
  const bool fills_device = rows * lanes >= int64_t{kPersistentThreads} * problem.device.multiprocessors;
  const int64_t uneven = fills_device ? policy.long_unevenness * (a.slots() / a.rows) : 0;
  const auto longest = std::max<int64_t>({policy.piece_entries, policy.long_lane_entries * lanes, uneven});
  return {ceil_div(longest, a.block_cols), ceil_div(policy.piece_entries, a.block_cols)};
}

/// A plan measures the rows. A single call goes by the sizes, and without scratch memory is only slower.
SplitLines find_long_rows(Context& context, const Problem& problem) {
  const Layout& a = problem.by_rows.value();
  const Lines lines = lines_of(a, problem.count);
  const Splitting splitting = splitting_for(problem);
  if (problem.hints)
    return SplitLines::measured(context, lines, splitting, problem.compute_bytes(), problem.longest_stored);
  // Only duplicates make a row longer than the columns, and it is then summed all the same.
  if (a.has_offsets() && std::min(a.cols, lines.steps * a.block_cols) <= problem.policy.longest_unsplit_row) return {};
  const auto split = [&] { return SplitLines::unmeasured(context, lines, splitting, problem.compute_bytes()); };
  return if_memory_allows(split).value_or(SplitLines{});
}

}  // namespace

/// Where neighbouring rows are adjacent in memory a row wants one lane, and otherwise more as it grows. A matrix with
/// too few rows to fill the device gets more.
int lanes_per_row(const Device& device, const Policy& policy, const Layout& a, int64_t rows) {
  const int64_t mean = a.slots() / std::max<int64_t>(a.rows, 1);
  const bool rows_adjacent = !a.is_blocked() && a.format != Format::csr;
  const int64_t most = rows_adjacent                    ? 1
                       : a.order == SPARSE_ORDER_COLUMN ? std::max<int64_t>(32 / a.block_rows, 1)
                                                        : 32;
  int lanes = 1;
  while (2 * lanes <= most && mean > int64_t{policy.direct_entries_per_lane} * lanes) lanes *= 2;
  while (lanes < 32 && mean > int64_t{4} * lanes && rows * lanes < device.multiprocessors * policy.small_threads / 2)
    lanes *= 2;
  // A few rows may be far longer than the mean, and idle lanes cost nothing on a device that is nearly empty.
  while (a.has_offsets() && lanes < 8 && rows * lanes < device.multiprocessors * policy.small_threads / 8) lanes *= 2;
  return lanes;
}

RowWalker::RowWalker(Context& context, const Problem& problem) : a_(problem.by_rows.value()) {
  if (a_.format == Format::hyb && a_.listed() > 0 && a_.structure == SPARSE_GENERAL && problem.count == 1) {
    overflow_offsets_ = offsets_of_rows(context, a_.row_indices, a_.listed(), a_.rows, a_.base);
    const CsrPattern overflow{
        a_.rows, a_.cols, a_.listed(), overflow_offsets_.view(), a_.indices.from(a_.rows * a_.width), a_.base};
    overflow_tiles_ = tiles().build(context, {problem.device, problem.types, Layout::of(overflow), false, 1});
    overflow_sums_ = {context, a_.rows * problem.compute_bytes()};
  }
  long_rows_ = find_long_rows(context, problem);
}

std::string RowWalker::name() const {
  return concat(candidate, overflow_tiles_ ? "+tiles" : "", long_rows_.view().chunks > 0 ? "+pieces" : "");
}

void RowWalker::run(const Queue& queue, const Operands& operands) const {
  if (overflow_tiles_) {
    Operands part = operands.summing_into(overflow_sums_.data());
    part.values = advance(operands.values, a_.rows * a_.width, kSpmvTypes[operands.types].matrix);
    overflow_tiles_->run(queue, part);
  }
  const LongLines& split = long_rows_.view();
  if (split.chunks > 0) {
    with_walks(operands, queue.device.wave_size / side_by_side(split.lines.height),
               [&]<class Types, class Walker>(const RowWalks<Types, Walker>& walks) {
                 sum_pieces<typename Types::Compute>(queue, split, PieceOfRow<Types, Walker>{walks});
               });
  }
  sum_rows(queue, operands);
}

}  // namespace sparse::spmv
