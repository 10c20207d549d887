// A scan of a few thousand items takes one block and no scratch, where the vendors' takes two launches.
#include "primitives/algorithms.hpp"
#include "primitives/lanes.cuh"

namespace sparse {
namespace {

struct ScanKernel {
  static constexpr int kThreads = 512;
  static constexpr int kCount = 8;

  int64_t* items;
  int count;

  SPARSE_DEVICE void operator()(int64_t) const {
    const StridedRange own{thread_index() * kCount, 1, count - thread_index() * kCount};
    auto sums = fetch_each<kCount>(own, [&](int i) { return items[own.first + i]; });
    int64_t total = 0;
    SPARSE_UNROLL
    for (int64_t& sum : sums.item) sum = std::exchange(total, total + sum);
    const int64_t before = block_prefix<kThreads>(total, shared_memory<int64_t>()).before;
    own.for_each<kCount>([&](int i) { items[own.first + i] = before + sums[i]; });
  }
};

}  // namespace

void exclusive_scan(Context& context, const Buffer<int64_t>& items) {
  if (items.size() <= ScanKernel::kThreads * ScanKernel::kCount) {
    return launch(context, 1, ScanKernel::kThreads / kWidestGroup * sizeof(int64_t),
                  ScanKernel{items.data(), static_cast<int>(items.size())});
  }
  size_t bytes = 0;
  vendor_exclusive_scan(nullptr, bytes, items.data(), items.size(), context.stream);
  const Bytes scratch(context, static_cast<int64_t>(bytes));
  if (context.runs()) vendor_exclusive_scan(scratch.data(), bytes, items.data(), items.size(), context.stream);
}

}  // namespace sparse
