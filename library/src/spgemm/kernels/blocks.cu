// The values of a row of BSR blocks. Threads take the elements of the product of one block of A with a row of B's, and
// add them to C where it lies: a block is large enough to pay for its search and its trip to memory. So C's values
// must have the type of the sums.
#include "spgemm/kernels/sums.cuh"

namespace sparse::spgemm {
namespace {

template <class Stored>
struct BlockKernel : Numeric<Stored, int64_t> {
  using T = SumOf<Stored>;
  static constexpr int kThreads = 256;
  static constexpr int kBlocksPerMultiprocessor = 4;

  BlockRows left;
  BlockRows right;
  BlockRows result;
  BlockRows addend;
  ListView<int64_t> rows;
  int team;  ///< The threads of a row: a wave, or the block.

  SPARSE_DEVICE void sync_team() const {
    if (team == kThreads) {
      sync_block();
    } else {
      sync_wave();
    }
  }

  /// Calls visit(entry, element) for the thread's share of the elements of some entries, taken in C's order.
  template <class Visit>
  SPARSE_DEVICE void for_each_element(Range<int64_t> entries, Visit visit) const {
    for (int64_t slot = thread_index() % team; slot < entries.size() * result.area(); slot += team) {
      const int64_t entry = divide(slot, result.area());
      visit(entries.begin + entry, element_at(result, static_cast<int>(slot - entry * result.area())));
    }
  }

  SPARSE_DEVICE void operator()(int64_t block) const {
    const int64_t listed = block * (kThreads / team) + thread_index() / team;
    if (listed >= rows.count) return;
    const int64_t row = rows.at(listed);
    const Range<int64_t> in_c = this->c_rows.entries(row);
    const T alpha = this->scalars.get().first;
    start_from_d(row, in_c);
    if (is_zero(alpha) || in_c.size() == 0) return;
    const int height = row == result.pattern.rows - 1 ? result.last_rows : result.rows;
    const Range<int64_t> in_a = this->a.entries(row);
    for (int64_t term = in_a.begin; term < in_a.end; ++term) {
      const Range<int64_t> in_b = this->b.entries(this->a.column(term));
      sync_team();
      for_each_element(in_b, [&](int64_t entry, BlockElement e) {
        const int64_t column = this->b.column(entry);
        if (e.i >= height || (e.j >= result.last_cols && column == result.pattern.cols - 1)) return;
        const T product = block_product<Stored>(left, term, right, entry, e);
        const int64_t place =
            binary_search(in_c.begin, in_c.end - 1, [&](int64_t k) { return this->c.column(k) >= column; });
        if (this->c.column(place) != column) return;
        T& sum = values_of<T>(result)[result.place(place, e.i, e.j)];
        sum = sum + alpha * product;
      });
    }
  }

  SPARSE_DEVICE void start_from_d(int64_t row, Range<int64_t> in_c) const {
    const T beta = this->scalars.get().second;
    const Range<int64_t> in_d = this->entries_of_d(row, beta);
    for_each_element(in_c, [&](int64_t entry, BlockElement e) {
      const int64_t k = in_d.size() > 0 ? this->entry_of_d(in_d, in_c, entry) : -1;
      const bool has = k >= 0 && !is_padding(addend, k, e.i, e.j);
      values_of<T>(result)[result.place(entry, e.i, e.j)] =
          has ? beta * this->d.values.current(addend.place(k, e.i, e.j)) : T{};
    });
  }
};

struct Blocks final : Executor {
  using Executor::Executor;

  void run(const Queue& queue, const ResultOperands& o) const override {
    with_stored_type(o.type, [&]<class Stored>() {
      using Kernel = BlockKernel<Stored>;
      const bool is_light = bin.kind >= BinKind::grouped && bin.mean_length() * o.c.area() < 0.5 * Kernel::kThreads;
      const int team = is_light ? device.wave_size : Kernel::kThreads;
      launch(queue, ceil_div(bin.rows * team, Kernel::kThreads), 0,
             Kernel{{product, o}, o.a, o.b, o.c, o.d, bin, team});
    });
  }
};

std::optional<Estimate> estimate(const Problem& p) {
  if (p.finds_pattern() || p.bin.kind == BinKind::huge || !p.product.blocked) return {};
  return Estimate{1};
}

}  // namespace

Candidate blocks() { return {"blocks", Serves::both, estimate, Candidate::construct<Blocks>}; }

}  // namespace sparse::spgemm
