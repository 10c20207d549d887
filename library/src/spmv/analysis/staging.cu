// Decides whether a transposed product should stage its products (staged.cuh), and finds where each one goes.
#include "primitives/entry_loop.cuh"
#include "primitives/sort.hpp"
#include "spmv/schedule.hpp"
#include "spmv/tuning.hpp"

namespace sparse::spmv {
namespace {

/// Whether a walk in column order would fetch many values from memory one at a time: that is, whether the value a
/// sector further on is used only after the cache has forgotten it.
bool has_lone_values(Context& context, const CsrPattern& a, const CsrPattern& transposed, int value_bytes) {
  const int64_t cache_bytes = context.device.cache_bytes;
  if (a.nnz * value_bytes < cache_bytes / 2) return false;
  constexpr int kSpacing = 61;
  const int per_sector = 32 / value_bytes;
  const int64_t remembered = cache_bytes / 128;
  const int64_t samples = (a.nnz - per_sector) / kSpacing;
  const int64_t lone = reduce<Reduction::sum>(context, samples, [=] SPARSE_LAMBDA(int64_t i) {
    const int64_t distance = row_begin(transposed, column_of(a, i * kSpacing + per_sector)) -
                             row_begin(transposed, column_of(a, i * kSpacing));
    return distance > remembered || -distance > remembered;
  });
  return static_cast<double>(lone) > kLoneValueShare * static_cast<double>(samples);
}

}  // namespace

std::optional<StagedSchedule> find_staging(Context& context, const CsrPattern& a, const CsrPattern& transposed,
                                           IndexArray sources, const TypeCombination& types) {
  if (sources.wide || !has_lone_values(context, a, transposed, info(types.matrix).bytes)) return {};
  const auto* source = static_cast<const int32_t*>(sources.data);

  // Sorting the transpose's entries by chunk, stably, lists them in their staged order.
  Buffer<int32_t> chunks(context, a.nnz);
  Buffer<int32_t> order(context, a.nnz);
  for_each(context, a.nnz, [=, chunk = chunks.data(), entry = order.data()] SPARSE_LAMBDA(int64_t t) {
    chunk[t] = source[t] / kStageEntries;
    entry[t] = static_cast<int32_t>(t);
  });
  sort_pairs(context, chunks, order, ceil_div(a.nnz, kStageEntries));

  StagedSchedule schedule{make_tiles(context, transposed, types.compute),
                          {context, a.nnz},
                          {context, a.nnz},
                          std::move(chunks),  // Only for its memory.
                          {context, a.nnz * info(types.compute).bytes}};
  for_each(context, a.nnz,
           [=, entry = order.data(), place = schedule.place_in_chunk.data(),
            position = schedule.staged_position.data()] SPARSE_LAMBDA(int64_t j) {
             position[entry[j]] = static_cast<int32_t>(j);
             place[source[entry[j]]] = static_cast<uint16_t>(j % kStageEntries);
           });
  EntryLoop(context, a).for_each([row_of = schedule.row_of_entry.data()] SPARSE_LAMBDA(int64_t row, int64_t k) {
    row_of[k] = static_cast<int32_t>(row);
  });
  return schedule;
}

}  // namespace sparse::spmv
