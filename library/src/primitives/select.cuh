// Stream compaction: numbers, in order, the items of a range that pass a test.
//
// The test runs once, and leaves a bit for each item and a count for each chunk. So when the test reads a dense matrix,
// what follows reads only a 64th of its bytes.
#pragma once

#include "primitives/algorithms.hpp"
#include "primitives/for_each.cuh"

namespace sparse {

/// A group of 32 lanes takes a chunk of kWords words of 32 items.
struct SelectedBits {
  static constexpr int kThreads = 256;
  static constexpr int kWords = 8;
  static constexpr int kChunk = 32 * kWords;

  int64_t chunks;
  uint32_t* words;
  int64_t* before;  ///< The selected items before each chunk.

  static SPARSE_DEVICE int64_t chunk_of(int64_t block) { return block * (kThreads / 32) + thread_index() / 32; }

  /// The selected items before item i, which may be the end of the range.
  SPARSE_DEVICE int64_t rank(int64_t i) const {
    int64_t sum = before[i / kChunk];
    for (int64_t word = i / kChunk * kWords; word < i / 32; ++word) sum += lane_count(words[word]);
    return sum + lane_count(words[i / 32] & ((1U << i % 32) - 1));
  }
};

template <class Test>
struct MarkKernel : SelectedBits {
  int64_t count;
  Test test;

  SPARSE_DEVICE void operator()(int64_t block) const {
    const int64_t chunk = chunk_of(block);
    const int lane = thread_index() % 32;
    const int64_t first = chunk * kChunk + lane;
    const auto passed =
        fetch_each<kWords>({0, 0, 1}, [&](int i) -> int { return test(std::min(first + 32 * i, count - 1)); });
    int selected = 0;
    uint32_t own_word = 0;
    SPARSE_UNROLL
    for (int i = 0; i < kWords; ++i) {
      const auto word = static_cast<uint32_t>(ballot(passed[i] && first + 32 * i < count) >> (lane_index() - lane));
      selected += lane_count(word);
      if (lane == i) own_word = word;
    }
    if (chunk < chunks && lane < kWords) words[chunk * kWords + lane] = own_word;
    if (chunk < chunks && lane == 0) before[chunk] = selected;
  }
};

template <class Fetch, class Emit>
struct EmitKernel : SelectedBits {
  Fetch fetch;
  Emit emit;

  SPARSE_DEVICE void operator()(int64_t block) const {
    const int64_t chunk = chunk_of(block);
    if (chunk >= chunks) return;
    const int lane = thread_index() % 32;
    const auto word = load_strided<kWords, Reuse::likely>(words, {chunk * kWords, 1, kWords});
    int64_t position = before[chunk];
    const auto fetched = generate<kWords>(
        [&](int i) { return word[i] >> lane & 1 ? fetch(chunk * kChunk + 32 * i + lane) : decltype(fetch(0)){}; });
    SPARSE_UNROLL
    for (int i = 0; i < kWords; ++i) {
      if (word[i] >> lane & 1) emit(position + lane_count(word[i] & ((1U << lane) - 1)), fetched[i]);
      position += lane_count(word[i]);
    }
  }
};

/// Where few items are selected, a thread takes a word and visits only its bits that are set.
template <class Fetch, class Emit>
struct SparseEmitKernel : SelectedBits {
  Fetch fetch;
  Emit emit;

  SPARSE_DEVICE void operator()(int64_t block) const {
    const int64_t index = block * kThreads + thread_index();
    uint32_t word = index < chunks * kWords ? words[index] : 0;
    int up_to = lane_count(word);
    SPARSE_UNROLL
    for (int step = 1; step < kWords; step *= 2) {
      const int earlier = shuffle(up_to, lane_index() - step);
      if (lane_index() % kWords >= step) up_to += earlier;
    }
    if (word == 0) return;
    for (int64_t position = before[index / kWords] + up_to - lane_count(word); word != 0; word &= word - 1)
      emit(position++, fetch(32 * index + first_lane(word)));
  }
};

/// Neighbouring threads take neighbouring rows, and each adds the bits of 32 columns to words that start as zero.
template <class Test>
void mark_by_columns(const Queue& queue, const SelectedBits& bits, int64_t rows, int64_t cols, Test test) {
  for_each(queue, rows * ceil_div(cols, 32), [=] SPARSE_LAMBDA(int64_t t) {
    constexpr int kCount = 8;
    const int64_t first = divide(t, rows) * 32;
    const int64_t row = t - first / 32 * rows;
    uint64_t marks = 0;
    SPARSE_NO_UNROLL
    for (int done = 0; done < 32 && first + done < cols; done += kCount) {
      const auto passed =
          generate<kCount>([&](int i) -> int { return test(row, std::min(first + done + i, cols - 1)); });
      SPARSE_UNROLL
      for (int i = 0; i < kCount; ++i) marks |= uint64_t{passed[i] && first + done + i < cols} << (done + i);
    }
    const int64_t item = row * cols + first;
    marks <<= item % 32;
    for (uint32_t* word = bits.words + item / 32; marks != 0; ++word, marks >>= 32)
      atomic_add(word, static_cast<uint32_t>(marks));
  });
  for_each(queue, bits.chunks, [bits] SPARSE_LAMBDA(int64_t chunk) {
    int selected = 0;
    SPARSE_UNROLL
    for (int i = 0; i < SelectedBits::kWords; ++i) selected += lane_count(bits.words[chunk * SelectedBits::kWords + i]);
    bits.before[chunk] = selected;
  });
}

class Selected {
 public:
  /// Selects each i below count for which test(i), which has no side effects, holds.
  template <class Test>
  Selected(Context& context, int64_t count, Test test) : Selected(context, count) {
    if (count == 0) {
      words_.fill(0);
      before_.fill(0);
      size_ = 0;
      return;
    }
    launch(context, blocks(), 0, MarkKernel<Test>{bits(), count, test});
    exclusive_scan(context, before_);
  }

  /// Selects row * cols + column where test(row, column) holds, for a test that reads a matrix in column order.
  template <class Test>
  Selected(Context& context, int64_t rows, int64_t cols, Test test) : Selected(context, rows * cols) {
    words_.fill(0);
    mark_by_columns(context, bits(), rows, cols, test);
    exclusive_scan(context, before_);
  }

  /// Waits for the stream, the first time.
  int64_t size() const {
    if (!size_) size_ = before_.read(chunks_ - 1);
    return *size_;
  }
  SelectedBits bits() const { return {chunks_, words_.data(), before_.data()}; }

  /// Calls emit(position, fetch(i)) for each selected i, with several fetches of each thread in flight.
  template <class Emit, class Fetch = Itself>
  void for_each(const Queue& queue, Emit emit, Fetch fetch = {}) const {
    if (!size_ || *size_ >= kFewInChunk * chunks_)
      return launch(queue, blocks(), 0, EmitKernel<Fetch, Emit>{bits(), fetch, emit});
    launch(queue, ceil_div(chunks_ * SelectedBits::kWords, SelectedBits::kThreads), 0,
           SparseEmitKernel<Fetch, Emit>{bits(), fetch, emit});
  }

 private:
  static constexpr int kFewInChunk = 20;

  Selected(Context& context, int64_t count)
      : chunks_(ceil_div(count, SelectedBits::kChunk) + 1),  // The last is empty, and ends up with the total.
        words_(context, chunks_ * SelectedBits::kWords),
        before_(context, chunks_) {}

  int64_t blocks() const { return ceil_div(chunks_ * 32, SelectedBits::kThreads); }

  int64_t chunks_;
  mutable std::optional<int64_t> size_;
  Buffer<uint32_t> words_;
  Buffer<int64_t> before_;
};

}  // namespace sparse
