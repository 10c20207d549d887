// A balanced loop over a matrix's entries that tells each one its row.
#pragma once

#include "core/views.cuh"
#include "primitives/for_each.cuh"
#include "primitives/partition.hpp"

namespace sparse {

/// A block puts the ends of its tile's rows in shared memory, where each entry searches for its own.
template <class Body>
struct EntryLoopKernel {
  static constexpr int kThreads = 256;
  static constexpr int kBlocksPerMultiprocessor = 1;

  CsrPattern a;
  const TileBound* bounds;
  Body body;

  SPARSE_DEVICE void operator()(int64_t tile) const {
    const TileBound first = bounds[tile];
    const int rows = static_cast<int>(bounds[tile + 1].row - first.row);
    const int entries = static_cast<int>(bounds[tile + 1].entry - first.entry);
    int* ends = shared_memory<int>();
    for (int r = thread_index(); r < rows; r += kThreads) ends[r] = row_begin_from(a, first.row + r + 1, first.entry);
    sync_block();
    for (int k = thread_index(); k < entries; k += kThreads) {
      body(first.row + binary_search(0, rows, [=](int r) { return ends[r] > k; }), first.entry + k);
    }
  }
};

/// Nothing here waits for the device, and only the constructor allocates.
class EntryLoop {
 public:
  EntryLoop(Context& context, const CsrPattern& a)
      : queue_(context), a_(a), tiles_(partition(context, a, {.step = kItems, .slack = 0})) {}

  /// Calls body(row, entry) for each entry. Neighbouring threads get neighbouring entries.
  template <class Body>
  void for_each(Body body) const {
    launch(queue_, tiles_.tiles(), kItems * sizeof(int), EntryLoopKernel<Body>{a_, tiles_.bounds.data(), body});
  }

 private:
  static constexpr int kItems = 1024;

  Queue queue_;
  CsrPattern a_;
  Partition tiles_;
};

}  // namespace sparse
