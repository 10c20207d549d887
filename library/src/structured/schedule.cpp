#include "structured/schedule.hpp"

#include "core/entry.hpp"

namespace sparse::structured {
namespace {

bool is_empty(const DenseLayout& d) { return d.rows == 0 || d.cols == 0 || d.count == 0; }

/// Whether the matrix cores' kernels can read B where it is.
bool is_readable(const DenseView& b, sparse_type type) {
  const int bytes = info(type).bytes;
  return (bytes == 2 || !reads_rows(b)) && b.transposed(!reads_rows(b)).splits_into(16 / bytes, bytes);
}

/// The shares' sums, in D's order and with lines of whole words.
DenseLayout partial_layout(const DenseView& d, int shares) {
  const bool by_rows = d.has_consecutive_rows();
  const int64_t ld = ceil_div(by_rows ? d.cols : d.rows, 4) * 4;
  return {d.rows, d.cols, d.count * shares, by_rows ? ld : 1, by_rows ? 1 : ld, ld * (by_rows ? d.rows : d.cols)};
}

int64_t partial_size(const DenseView& d, int shares) {
  return shares * d.count * std::max(ceil_div(d.cols, 4) * 4 * d.rows, ceil_div(d.rows, 4) * 4 * d.cols);
}

/// The quickest of the cuts that it is offered, by an estimate in which blocks run in rounds.
class Chooser {
 public:
  Chooser(const Device& device, const Operands& o)
      : multiprocessors_(device.multiprocessors), steps_(o.a.steps), d_(o.out.d) {}

  void offer(TileShape tile, int step_cycles) {
    const int64_t tiles = d_.count * ceil_div(d_.rows, tile.rows) * ceil_div(d_.cols, tile.columns);
    for (int shares = 1; shares == 1 || (shares <= kMostShares && tiles * shares <= multiprocessors_); ++shares) {
      const int64_t steps = ceil_div(steps_, shares);
      if (ceil_div(steps_, steps) != shares) continue;  // The last share would be empty.
      const int64_t tile_cycles = steps * step_cycles + kTileCycles + tile.rows * tile.columns / kResultsPerCycle;
      const int64_t adding = kAddingCycles + shares * (kShareCycles + d_.count * d_.rows * d_.cols /
                                                                          (multiprocessors_ * kPartialSumsPerCycle));
      const int64_t cycles = ceil_div(tiles * shares, multiprocessors_) * tile_cycles + (shares > 1 ? adding : 0);
      if (cycles >= cycles_) continue;
      cycles_ = cycles;
      best_ = {tile, shares};
    }
  }

  Cut best() const { return best_; }

 private:
  int64_t multiprocessors_;
  int64_t steps_;
  DenseLayout d_;
  int64_t cycles_ = INT64_MAX;
  Cut best_;
};

Method method_for(const Device& device, const Operands& o, Method best) {
  // Hopper's waves only emulate e4m3.
  const bool few_columns = o.out.d.cols <= kFewColumns && o.a.type != SPARSE_E4M3;
  if (best >= Method::warpgroups && !few_columns && suits_warpgroups(device, o)) return Method::warpgroups;
  return best >= Method::waves && suits_waves(device, o.a.type) ? Method::waves : Method::portable;
}

Cut cut_for(const Device& device, const Operands& o, Method method) {
  Chooser chooser(device, o);
  if (method == Method::portable) chooser.offer(kPortableTile, kPortableStepCycles);
  for (const WaveShape& shape : kWaveShapes) {
    if (method == Method::waves) chooser.offer(shape.tile, shape.step_cycles);
  }
  for (const WarpgroupShape& shape : kWarpgroupShapes) {
    if (method == Method::warpgroups && shape.takes(o.a.type == SPARSE_E4M3))
      chooser.offer(shape.tile, shape.step_cycles);
  }
  return chooser.best();
}

}  // namespace

Schedule::Schedule(Context& context, const Operands& o, Method best) {
  const Device& device = context.device;
  const DenseView& d = o.out.d;
  cut_.tile = kPortableTile;
  if (is_empty(d) || o.a.steps == 0) return;
  method_ = method_for(device, o, best);
  cut_ = cut_for(device, o, method_);
  if (method_ != Method::portable && !is_readable(o.b, o.a.type)) {
    // Packing is fastest when it transposes, and 16-bit types can be read either way.
    packs_columns_ = info(o.a.type).bytes == 1 || o.b.has_consecutive_rows() || d.cols < 8;
    packed_ = {context, o.b.transposed(packs_columns_), info(o.a.type).bytes};
  }
  if (cut_.shares > 1) partial_ = {context, partial_size(d, cut_.shares)};
}

std::string Schedule::kernel() const {
  constexpr const char* kNames[] = {"portable", "waves", "warpgroups"};
  return concat(packed_.is_used() ? "pack+" : "", kNames[static_cast<int>(method_)], '-', cut_.tile.rows, 'x',
                cut_.tile.columns, cut_.shares > 1 ? concat('/', cut_.shares) : "");
}

void Schedule::load(const Queue& queue, const Operands& o) const {
  run(queue.only_loading(), o);
  if (!is_empty(o.out.d)) multiply_portably(queue.only_loading(), o, {});
}

void Schedule::multiply(const Queue& queue, const Operands& o) const {
  constexpr void (*kLaunchers[])(const Queue&, const Operands&, const Cut&) = {multiply_portably, multiply_by_waves,
                                                                               multiply_by_warpgroups};
  const bool misaligned = method_ != Method::portable && !is_readable(o.b, o.a.type);
  if (misaligned) log("  the dense operand is not aligned as it was for the plan: portable");
  (misaligned ? multiply_portably : kLaunchers[static_cast<int>(method_)])(queue, o, cut_);
}

void Schedule::run(const Queue& queue, Operands o) const {
  if (is_empty(o.out.d)) return;
  o.b = packed_.of(queue, o.b.transposed(packs_columns_)).transposed(packs_columns_);
  if (cut_.shares == 1) return multiply(queue, o);
  const DenseView partial{partial_layout(o.out.d, cut_.shares), partial_.data()};
  multiply(queue, {o.a, o.b, {.type = o.a.type == SPARSE_I8 ? SPARSE_I32 : SPARSE_F32, .d = partial}});
  add_shares(queue, o.a.type, partial, cut_.shares, o.out);
}

}  // namespace sparse::structured
