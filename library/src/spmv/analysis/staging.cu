// Decides whether a transposed product should stage its products (staged.cuh), and finds where each one goes.
#include "primitives/entries.cuh"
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
  const int64_t remembered = cache_bytes / 32;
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

  const int term_bytes = info(types.compute).bytes;
  const int most =
      std::min(kStageThreads * stage_entries_per_thread(term_bytes), context.device.shared_bytes / term_bytes);
  const int bits = static_cast<int>(std::bit_width(static_cast<unsigned>(most))) - 1;
  const int chunk_size = 1 << bits;
  const int64_t chunk_count = ceil_div(a.nnz, chunk_size);
  Buffer<int32_t> first_row(context, chunk_count);
  int32_t* first = first_row.data();
  for_each(context, chunk_count,
           [=] SPARSE_LAMBDA(int64_t chunk) { first[chunk] = static_cast<int32_t>(line_of(a, chunk * chunk_size)); });
  const int64_t widest = reduce<Reduction::max>(context, chunk_count, [=] SPARSE_LAMBDA(int64_t chunk) {
    return line_of(a, std::min(a.nnz, (chunk + 1) * chunk_size) - 1) - first[chunk];
  });
  if (widest >= int64_t{1} << (32 - bits)) return {};

  // Sorting the transpose's entries by chunk, stably, lists them in their staged order.
  Buffer<int32_t> chunks(context, a.nnz);
  Buffer<int32_t> order(context, a.nnz);
  for_each(context, a.nnz, [=, chunk = chunks.data(), entry = order.data()] SPARSE_LAMBDA(int64_t t) {
    chunk[t] = source[t] >> bits;
    entry[t] = static_cast<int32_t>(t);
  });
  sort_pairs(context, chunks, order, bits_below(chunk_count));

  Buffer<int32_t> positions = std::move(chunks);  // The keys have served.
  Buffer<uint32_t> codes(context, a.nnz);
  uint32_t* code = codes.data();
  for_each(context, a.nnz, [=, entry = order.data(), position = positions.data()] SPARSE_LAMBDA(int64_t j) {
    position[entry[j]] = static_cast<int32_t>(j);
    code[source[entry[j]]] = j & (chunk_size - 1);
  });
  EntryLoop(context, a).for_each([=] SPARSE_LAMBDA(int64_t row, int64_t k) {
    code[k] |= static_cast<uint32_t>(row - first[k >> bits]) << bits;
  });
  return StagedSchedule{make_tiles(context, transposed, types.compute),
                        bits,
                        std::move(first_row),
                        std::move(codes),
                        std::move(positions),
                        {context, a.nnz * info(types.compute).bytes}};
}

}  // namespace sparse::spmv
