// Loops and reductions over a range, with a device lambda as the body.
#pragma once

#include "core/context.hpp"
#include "core/views.cuh"
#include "primitives/strided_range.cuh"

namespace sparse {

struct Itself {
  SPARSE_DEVICE int64_t operator()(int64_t i) const { return i; }
};

template <class Body>
struct ForEachKernel {
  static constexpr int kThreads = 256;

  int64_t count;
  Body body;

  SPARSE_DEVICE void operator()(int64_t block) const {
    const int64_t i = block * kThreads + thread_index();
    if (i < count) body(i);
  }
};

/// Calls body(i) for each i below count, a thread each.
template <class Body>
void for_each(const Queue& queue, int64_t count, Body body) {
  launch(queue, ceil_div(count, ForEachKernel<Body>::kThreads), 0, ForEachKernel<Body>{count, body});
}

/// A few blocks that take a kernel's in turn, so that it costs little to find that there is nothing to do.
template <class Kernel>
struct ConditionalKernel {
  static constexpr int kThreads = Kernel::kThreads;
  static constexpr int kBlocksPerMultiprocessor = blocks_to_fit<Kernel>();

  const int32_t* condition;
  int64_t blocks;
  int64_t stride;
  Kernel kernel;

  SPARSE_DEVICE void operator()(int64_t block) const {
    if (condition != nullptr && *condition == 0) return;
    for (; block < blocks; block += stride) {
      kernel(block);
      if (block + stride < blocks) sync_block();
    }
  }
};

/// Like `launch`, but it does nothing if a word in device memory is 0 when its turn comes. Null stands for true.
template <class Kernel>
void launch_if(const int32_t* condition, const Queue& queue, int64_t blocks, size_t shared_bytes,
               const Kernel& kernel) {
  const int64_t stride = condition ? std::min<int64_t>(blocks, 8 * queue.device.multiprocessors) : blocks;
  launch(queue, stride, shared_bytes, ConditionalKernel<Kernel>{condition, blocks, stride, kernel});
}

template <class Body>
void for_each_if(const int32_t* condition, const Queue& queue, int64_t count, Body body) {
  launch_if(condition, queue, ceil_div(count, ForEachKernel<Body>::kThreads), 0, ForEachKernel<Body>{count, body});
}

template <class Fetch, class Put>
struct TransformKernel {
  static constexpr int kThreads = 256;
  static constexpr int kCount = 4;

  int64_t count;
  Fetch fetch;
  Put put;

  SPARSE_DEVICE void operator()(int64_t block) const {
    const int64_t first = block * (kCount * kThreads) + thread_index();
    if (first >= count) return;
    // Places past the end fetch the thread's first item again, which keeps branches from between the loads.
    const auto items = fetch_each<kCount>(
        {0, 0, 1}, [&](int i) { return fetch(first + i * kThreads < count ? first + i * kThreads : first); });
    SPARSE_UNROLL
    for (int i = 0; i < kCount; ++i) {
      if (first + i * kThreads < count) put(first + i * kThreads, items[i]);
    }
  }
};

/// Calls put(i, fetch(i)) for each i below count, with several fetches of each thread in flight.
template <class Fetch, class Put>
void transform(const Queue& queue, int64_t count, Fetch fetch, Put put) {
  using Kernel = TransformKernel<Fetch, Put>;
  launch(queue, ceil_div(count, Kernel::kCount * Kernel::kThreads), 0, Kernel{count, fetch, put});
}

/// Multiplies element place(i) of y by its beta, for each i below count.
template <class Output, class Compute, class Place>
void scale_each(const Queue& queue, int64_t count, ScaledOutput<Output, Compute> y, Place place) {
  transform(
      queue, count, [=] SPARSE_LAMBDA(int64_t i) { return y.with_scalars().scaled_old(place(i)); },
      [=] SPARSE_LAMBDA(int64_t i, Compute scaled) { y.data()[place(i)] = convert<Output>(scaled); });
}

enum class Reduction { sum, max };

template <Reduction kReduction>
SPARSE_DEVICE uint64_t combine(uint64_t a, uint64_t b) {
  return kReduction == Reduction::sum ? a + b : std::max(a, b);
}

/// Combines the values of a wave's lanes into a word of device memory, with at most one atomic.
template <Reduction kReduction>
SPARSE_DEVICE void reduce_into(uint64_t* result, uint64_t value) {
  if (ballot(value != 0) == 0) return;
  for (int mask = 1; mask < wave_size(); mask *= 2) value = combine<kReduction>(value, shuffle_xor(value, mask));
  if (lane_index() == 0) kReduction == Reduction::sum ? atomic_add(result, value) : atomic_max(result, value);
}

template <Reduction kReduction, class Term>
struct ReduceKernel {
  static constexpr int kThreads = 256;
  static constexpr int kCount = 4;

  int64_t count;
  int64_t stride;
  Term term;
  uint64_t* result;

  SPARSE_DEVICE void operator()(int64_t block) const {
    uint64_t total = 0;
    for (int64_t first = block * kThreads + thread_index(); first < count; first += kCount * stride) {
      // Places past the end take the last term again, which keeps branches from between the loads.
      const auto terms = fetch_each<kCount>(
          {0, 0, 1}, [&](int i) -> uint64_t { return term(std::min(first + i * stride, count - 1)); });
      SPARSE_UNROLL
      for (int i = 0; i < kCount; ++i) total = combine<kReduction>(total, first + i * stride < count ? terms[i] : 0);
    }
    reduce_into<kReduction>(result, total);
  }
};

/// Combines term(i), for each i below count, into a word of device memory. A term may be computed more than once.
template <Reduction kReduction, class Term>
// NOLINTNEXTLINE(readability-non-const-parameter): the kernel writes there.
void reduce_to(const Queue& queue, uint64_t* result, int64_t count, Term term) {
  using Kernel = ReduceKernel<kReduction, Term>;
  const int64_t blocks = std::min<int64_t>(ceil_div(count, Kernel::kThreads), 8 * queue.device.multiprocessors);
  launch(queue, blocks, 0, Kernel{count, blocks * Kernel::kThreads, term, result});
}

/// The sum or maximum of term(i), which is never negative, for each i below count. Waits for the stream.
template <Reduction kReduction, class Term>
int64_t reduce(Context& context, int64_t count, Term term) {
  const auto result = Buffer<uint64_t>(context, 1).filled(0);
  reduce_to<kReduction>(context, result.data(), count, term);
  return static_cast<int64_t>(result.read());
}

/// The first i below count for which test(i) holds, or count. Waits for the stream.
template <class Test>
int64_t find_first(Context& context, int64_t count, Test test) {
  return count -
         reduce<Reduction::max>(context, count, [=] SPARSE_LAMBDA(int64_t i) { return test(i) ? count - i : 0; });
}

/// The first i in [low, high) for which test(i) holds, or high. Once it holds, it must hold from there on.
template <class Index, class Test>
SPARSE_DEVICE Index binary_search(Index low, Index high, Test test) {
  while (low < high) {
    const Index middle = low + (high - low) / 2;
    if (test(middle)) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

/// The same below `count`, where the latency of test's loads binds: each aligned group of kLanes lanes makes one
/// search, and probes kLanes places at a time. All groups of a wave must have the same count.
template <int kLanes, class Test>
SPARSE_DEVICE int64_t group_search(int64_t count, Test test) {
  const int lane = thread_index() % kLanes;
  int64_t first = 0;  // The answer is among the `width` places from here on.
  for (int64_t width = count + 1; width > 1;) {
    width = ceil_div(width, kLanes + 1);
    const int64_t probe = first + (lane + 1) * width - 1;
    const LaneMask holds = ballot(probe >= count || test(probe)) >> (lane_index() - lane);
    first += first_lane(holds | 1 << kLanes) * width;
  }
  return first;
}

/// Sets a flag in device memory that many threads may set, with no atomic once it is set.
SPARSE_DEVICE void raise_flag(int32_t* flag) {
  if (atomic_load(flag) == 0) atomic_max(flag, 1);
}

template <class LineOf>
struct OffsetKernel {
  static constexpr int kThreads = 256;
  static constexpr int kLanes = 8;

  IndexArray to;
  int64_t lines;
  int64_t count;
  int base;
  LineOf line_of;
  bool in_groups;

  SPARSE_DEVICE void operator()(int64_t block) const {
    const int64_t thread = block * kThreads + thread_index();
    const int64_t line = in_groups ? thread / kLanes : thread;
    const auto has_begun = [&](int64_t k) { return line_of(k) >= line; };
    const int64_t first =
        in_groups ? group_search<kLanes>(count, has_begun) : binary_search<int64_t>(0, count, has_begun);
    if (line <= lines && (!in_groups || thread % kLanes == 0)) store(to, line, base + first);
  }
};

/// Writes the offsets, counted from `base`, of `count` items that are in order of line_of(item).
template <class LineOf>
void write_offsets(const Queue& queue, IndexArray to, int64_t lines, int64_t count, int base, LineOf line_of) {
  using Kernel = OffsetKernel<LineOf>;
  const bool are_few = lines * Kernel::kLanes <= Kernel::kThreads * queue.device.multiprocessors;
  launch(queue, ceil_div((lines + 1) * (are_few ? Kernel::kLanes : 1), Kernel::kThreads), 0,
         Kernel{to, lines, count, base, line_of, are_few});
}

}  // namespace sparse
