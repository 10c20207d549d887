// The values of a long row, a piece to a block. It finds the part of each row of B that lies within the piece's
// columns, and deals those products out evenly, however the rows' lengths differ.
//
// A finder gives a column's place in the piece. It is built in `capacity` keys of shared memory, and is ready after the
// block's next barrier.
#include "spgemm/kernels/sums.cuh"

namespace sparse::spgemm {
namespace {

/// Consecutive entries of a long row of C.
struct alignas(16) Piece {
  int64_t row;
  int64_t first;
};

/// A piece's entries, and the first and last of their columns. Keys are columns counted as B's are.
template <class Index>
struct Span {
  int size;
  Index low;
  Index high;

  /// Columns below `low` wrap around to more than any in the span.
  SPARSE_DEVICE auto distance(Index key) const { return static_cast<std::make_unsigned_t<Index>>(key - low); }
  SPARSE_DEVICE bool covers(Index key) const { return distance(key) <= distance(high); }
};

/// For columns that lie close together. A word has a bit for each of 16 columns, and the place of the first of them.
template <class Index>
class BitFinder {
 public:
  static SPARSE_DEVICE bool suits(const Span<Index>& span, int capacity) {
    return span.distance(span.high) / 16 < static_cast<uint32_t>(capacity);
  }

  template <class Key>
  SPARSE_DEVICE BitFinder(const Span<Index>& span, Index* memory, int threads, Key key_at)
      : span_(span), words_(reinterpret_cast<uint32_t*>(memory)) {
    constexpr int kCount = 4;
    const auto distance = [&](int place) { return static_cast<uint32_t>(span.distance(key_at(place))); };
    for (int i = thread_index(); i <= static_cast<int>(span.distance(span.high) / 16); i += threads) words_[i] = 0;
    sync_block();
    for (int k = thread_index(); k < span.size; k += kCount * threads) {
      const auto place = generate<kCount>([&](int i) { return std::min(k + i * threads, span.size - 1); });
      const auto own = map(place, distance);
      const auto before = map(place, [&](int i) { return distance(std::max(i - 1, 0)); });
      SPARSE_UNROLL
      for (int i = 0; i < kCount; ++i) {
        if (k + i * threads < span.size && own[i] <= span.distance(span.high))
          atomic_or(words_ + own[i] / 16, 1U << own[i] % 16 | (own[i] / 16 != before[i] / 16 ? place[i] << 16 : 0));
      }
    }
  }

  /// The place of a column that the span covers, or -1.
  SPARSE_DEVICE int find(Index column) const {
    const auto distance = static_cast<uint32_t>(span_.distance(column));
    const uint32_t word = words_[distance / 16];
    const int bit = static_cast<int>(distance % 16);
    return word >> bit & 1 ? static_cast<int>(word >> 16) + lane_count(word & low_bits(bit)) : -1;
  }

 private:
  Span<Index> span_;
  uint32_t* words_;
};

/// For any columns. A table of where each equal part of their range starts leaves a step or two of each search.
template <class Index>
class BucketFinder {
 public:
  static constexpr int kBuckets = 1024;

  template <class Key>
  SPARSE_DEVICE BucketFinder(const Span<Index>& span, Index* keys, uint16_t* starts, int threads, Key key_at)
      : span_(span), keys_(keys), starts_(starts) {
    for (int i = thread_index(); i < span.size; i += threads) keys[i] = key_at(i);
    sync_block();
    while (span.distance(span.high) >> shift_ >= static_cast<uint32_t>(std::min(span.size, int{kBuckets}))) ++shift_;
    const int last = bucket_of(span.high);
    for (int i = thread_index(); i <= last; i += threads) {
      const Index start = span.low + (static_cast<Index>(i) << shift_);
      starts[i] = binary_search(0, span.size - 1, [&](int k) { return keys[k] >= start; });
    }
    if (thread_index() == 0) starts[last + 1] = span.size;
  }

  SPARSE_DEVICE int find(Index column) const {
    int place = starts_[bucket_of(column)];
    for (int width = starts_[bucket_of(column) + 1] - place; width > 1; width -= width >> 1) {
      if (keys_[place + (width >> 1)] <= column) place += width >> 1;
    }
    return keys_[place] == column ? place : -1;
  }

 private:
  SPARSE_DEVICE int bucket_of(Index key) const { return static_cast<int>(span_.distance(key) >> shift_); }

  Span<Index> span_;
  const Index* keys_;
  const uint16_t* starts_;
  int shift_ = 0;
};

template <class Stored, class Index>
struct PieceKernel : Numeric<Stored, Index> {
  using T = SumOf<Stored>;
  static constexpr int kThreads = 256;
  static constexpr int kBlocksPerMultiprocessor = 4;
  static constexpr int kCount = 4;

  /// For those of a batch of A's entries that have products. The batch's products are numbered consecutively.
  struct alignas(16) Header {
    T factor[kThreads];
    Index end[kThreads];
    Index origin[kThreads];  ///< Added to a product's number, this gives its entry of B.
    int64_t scratch[kThreads / kWidestGroup];
    uint16_t buckets[BucketFinder<Index>::kBuckets + 1];
  };

  const Piece* pieces;
  int capacity;

  static size_t shared_bytes(int capacity) { return sizeof(Header) + capacity * (sizeof(T) + sizeof(Index)); }

  SPARSE_DEVICE void operator()(int64_t block) const {
    Header& header = *shared_memory<Header>();
    auto* sums = reinterpret_cast<Sum<T>*>(&header + 1);
    auto* keys = reinterpret_cast<Index*>(sums + capacity);
    const Piece piece = load(pieces + block);
    const auto row = static_cast<Index>(piece.row);
    const auto first = static_cast<Index>(piece.first);
    const Range<Index> in_c = this->c_rows.entries(row);
    const Range<Index> in_a = this->a.entries(row);
    const int size = static_cast<int>(std::min<Index>(in_c.end - first, capacity));
    const auto key_at = [&](int place) { return this->key_of(first + place); };
    const Span<Index> span{size, key_at(0), key_at(size - 1)};
    for (int i = thread_index(); i < size; i += kThreads) sums[i] = {};
    const auto sum_with = [&](const auto& finder) {
      // Only the whole row of a whole product is sure to have every column.
      const bool clips = this->masked || size < in_c.size();
      for (Index entry = in_a.begin; entry < in_a.end; entry += kThreads) {
        accumulate(header, stage(header, {entry, in_a.end}, span, clips), sums,
                   [&](Index column) { return span.covers(column) ? finder.find(column) : -1; });
      }
    };
    if (BitFinder<Index>::suits(span, capacity)) {
      sum_with(BitFinder<Index>(span, keys, kThreads, key_at));
    } else {
      sum_with(BucketFinder<Index>(span, keys, header.buckets, kThreads, key_at));
    }
    sync_block();
    this->finish(sums, row, first, size, thread_index(), kThreads);
  }

  struct Batch {
    int terms;
    Index products;
  };

  SPARSE_DEVICE Batch stage(Header& header, Range<Index> in_a, const Span<Index>& span, bool clips) const {
    Range<Index> in_b{};
    T factor{};
    if (thread_index() < in_a.size()) {
      factor = this->a.values.at(in_a.begin + thread_index());
      in_b = this->b.entries(this->a.column(in_a.begin + thread_index()));
      if (clips) in_b = between(in_b, span.low, span.high, [&](Index k) { return this->b.columns.at(k); });
    }
    // One scan counts the terms in its low bits, and their products above.
    constexpr int kBits = 11;
    const auto [before, total] =
        block_prefix<kThreads>(int64_t{in_b.size()} << kBits | (in_b.size() > 0), header.scratch);
    if (in_b.size() > 0) {
      const auto term = static_cast<int>(before & low_bits(kBits));
      const auto first = static_cast<Index>(before >> kBits);
      header.factor[term] = factor;
      header.end[term] = first + in_b.size();
      header.origin[term] = in_b.begin - first;
    }
    sync_block();
    return {static_cast<int>(total & low_bits(kBits)), static_cast<Index>(total >> kBits)};
  }

  /// The term that has a product, which is `term` or a later one. Every lane probes.
  static SPARSE_DEVICE int term_of(const Header& header, const Batch& batch, Index product, int term) {
    for (int passed = wave_size(); passed == wave_size(); term += passed)
      passed = lane_count(ballot(header.end[std::min(term + lane_index(), batch.terms - 1)] <= product));
    return term;
  }

  /// The same for each lane's own product, which one of the terms from `first` to `last` has.
  static SPARSE_DEVICE int term_among(const Header& header, Index product, int first, int last) {
    SPARSE_NO_UNROLL
    for (int width = last - first + 1; width > 1; width -= width >> 1) {
      if (header.end[first + (width >> 1) - 1] <= product) first += width >> 1;
    }
    return first;
  }

  /// A step gives each thread a product. The loads of several are in flight together.
  template <class Find>
  SPARSE_DEVICE void accumulate(const Header& header, const Batch& batch, Sum<T>* sums, Find find) const {
    int turn = 0;
    for (Index first = 0; first < batch.products; first += kCount * kThreads) {
      Registers<int, kCount> last;
      Registers<int, kCount> term;
      Registers<Index, kCount> column;
      Registers<T, kCount> right;
      SPARSE_UNROLL
      for (int i = 0; i < kCount; ++i) {
        const Index product = std::min(first + i * kThreads + thread_index(), batch.products - 1);
        term[i] = i == 0 ? turn : last[(i + kCount - 1) % kCount];
        last[i] = term_of(header, batch, std::min(first + (i + 1) * kThreads, batch.products) - 1, term[i]);
        term[i] = term_among(header, product, term[i], last[i]);
        const Index entry = header.origin[term[i]] + product;
        column[i] = this->b.columns.at(entry);
        right[i] = this->b.values.at(entry);
      }
      SPARSE_UNROLL
      for (int i = 0; i < kCount; ++i) {
        const int place = first + i * kThreads + thread_index() < batch.products ? find(column[i]) : -1;
        const int own = place >= 0 ? term[i] : -1;
        const T value = header.factor[term[i]] * right[i];
        SPARSE_NO_UNROLL
        for (;; ++turn) {
          if (own == turn) sums[place] = {sums[place].value + value};
          if (turn == last[i]) break;
          sync_block();
        }
      }
    }
  }
};

Buffer<Piece> list_pieces(Context& context, const Problem& p) {
  Buffer<Piece> pieces(context, p.bin.pieces);
  const auto listed = Buffer<uint64_t>(context, 1).filled(0);
  for_each(context, p.bin.rows,
           [rows = ListView<int64_t>(p.bin), c = PatternView<int64_t>(p.product.c), most = p.product.piece_entries,
            count = listed.data(), list = pieces.data()] SPARSE_LAMBDA(int64_t i) {
             const int64_t row = rows.at(i);
             const auto [begin, end] = c.entries(row);
             Piece* next = list + atomic_add<uint64_t>(count, ceil_div(end - begin, most));
             for (int64_t first = begin; first < end; first += most) *next++ = {row, first};
           });
  return pieces;
}

struct Pieces final : Executor {
  Pieces(Context& context, const Problem& p) : Executor(context, p), list(list_pieces(context, p)) {}

  template <class Kernel>
  void launch_as(const Queue& queue, const ResultOperands& o) const {
    launch(queue, bin.pieces, Kernel::shared_bytes(product.piece_entries),
           Kernel{{product, o}, list.data(), product.piece_entries});
  }

  void run(const Queue& queue, const ResultOperands& o) const override {
    // A piece of a mask does not bound the products that fall within its columns, and a block counts those of a batch.
    const int64_t most_products = std::min(product.b.cols, product.b.nnz) * PieceKernel<float, int32_t>::kThreads;
    const bool is_wide = has_wide_sums(product) || (product.masked && needs_wide_index(most_products));
    with_stored_type(o.type, [&]<class Stored>() {
      is_wide ? launch_as<PieceKernel<Stored, int64_t>>(queue, o) : launch_as<PieceKernel<Stored, int32_t>>(queue, o);
    });
  }

  Buffer<Piece> list;
};

std::optional<Estimate> estimate(const Problem& p) {
  if (!p.sums_scalars() || p.bin.kind != BinKind::long_rows) return {};
  return Estimate{1};
}

}  // namespace

Candidate pieces() { return {"pieces", Serves::both, estimate, Candidate::construct<Pieces>}; }

}  // namespace sparse::spgemm
