// SpGEAM's analysis and launcher.
#include "primitives/scan.hpp"
#include "spgeam/add.cuh"

namespace sparse::spgeam {
namespace {

template <class Index>
void launch_merge(const Queue& queue, const CsrPattern& a, const CsrPattern& b, const Merge& m) {
  using Kernel = MergeKernel<Index>;
  launch(queue, m.tiles, sizeof(typename Kernel::Shared),
         Kernel{a, b, m.cuts.data(), m.firsts.data(), m.origins.data(), m.row_ends.data()});
}

template <class Stored, bool kBlocked>
void launch_add(const Queue& queue, const Merge& m, const Operands& o, const Parts& parts) {
  launch(queue, m.tiles, 0,
         AddKernel<Stored, kBlocked>{o.a,
                                     o.b,
                                     o.c,
                                     parts,
                                     {o.alpha, o.beta, o.scalar_mode},
                                     m.cuts.data(),
                                     m.firsts.data(),
                                     m.origins.data(),
                                     m.row_ends.data()});
}

/// With no entries to write, a whole block for each tile would leave the device waiting for blocks to start.
void launch_offsets(const Queue& queue, const Merge& m, const CsrPattern& c) {
  constexpr int kThreads = 32;
  const Offsets offsets{c, m.cuts.data(), m.firsts.data(), m.row_ends.data()};
  for_each(queue, m.tiles * kThreads,
           [=] SPARSE_LAMBDA(int64_t i) { offsets.write(i / kThreads, static_cast<int>(i % kThreads), kThreads); });
}

}  // namespace

Merge make_merge(Context& context, const CsrPattern& a, const CsrPattern& b) {
  const int64_t tiles = std::max<int64_t>(ceil_div(a.rows + a.nnz + b.nnz, kTileItems), 1);
  return {tiles, 0, {context, tiles + 1}, {context, tiles + 1}, {context, tiles * kTileWords}, {context, a.rows}};
}

void merge(Context& context, const CsrPattern& a, const CsrPattern& b, const Merge& m, const int32_t* flawed) {
  const int64_t items = a.rows + a.nnz + b.nnz;
  for_each(context, m.tiles + 1, [=, cuts = m.cuts.data(), counts = m.firsts.data()] SPARSE_LAMBDA(int64_t tile) {
    const bool is_empty = flawed != nullptr && *flawed != 0;
    cuts[tile] = is_empty ? PathPoint<int64_t>{} : cut_at(WholePath{a, b}, a.rows, std::min(tile * kTileItems, items));
    counts[tile] = 0;
  });
  const bool is_wide = needs_wide_index(std::max({a.rows, a.cols, a.nnz, b.nnz}));
  (is_wide ? launch_merge<int64_t> : launch_merge<int32_t>)(context, a, b, m);
  exclusive_scan(context, m.firsts);
}

void add(const Queue& queue, const Merge& merged, const Operands& operands, const Parts& parts) {
  const bool has_entries = parts.columns || parts.values;
  if (queue.only_loads() || (parts.offsets && !has_entries)) launch_offsets(queue, merged, operands.c.pattern);
  if (!has_entries) return;
  with_stored_type(operands.type, [&]<class Stored>() {
    (operands.c.area() > 1 ? launch_add<Stored, true> : launch_add<Stored, false>)(queue, merged, operands, parts);
  });
}

}  // namespace sparse::spgeam
