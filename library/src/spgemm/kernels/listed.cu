// Huge rows, which would keep one block busy long after the others are done. The plan lists their products and sorts
// them by row and column. Each entry of C is then the sum of one run of that list, so every pass spreads over the
// device and takes time in proportion to the products, however they are shared among terms and columns.
#include "primitives/long_lines.cuh"
#include "primitives/select.cuh"
#include "spgemm/kernels/sums.cuh"

namespace sparse::spgemm {

/// The huge rows of C, each entry of which is the sum of a run of listed products.
struct ListedRows {
  Buffer<int64_t> rows{};
  int64_t entries = 0;
  Buffer<int64_t> first_entries{};  ///< Of each row, counting the listed rows alone.
  Indices columns{};                ///< Of each entry.
  Buffer<int32_t> runs{};           ///< Where each entry's products start.
  Indices left{};                   ///< Each product's entry of A, or -1 if it only stands for an entry of D or a mask.
  Indices right{};                  ///< Its entry of B.
  SplitLines long_runs{};
};

namespace {

/// The one of `count` consecutive ranges that holds i. `firsts` has the start of each, and the end of the last.
SPARSE_DEVICE int64_t range_of(const int64_t* firsts, int64_t count, int64_t i) {
  return binary_search<int64_t>(0, count, [=](int64_t range) { return firsts[range + 1] > i; });
}

SPARSE_DEVICE Range<int64_t> entries_of(const CsrPattern& a, int64_t row) {
  return a.offsets.data ? Range<int64_t>{row_begin(a, row), row_begin(a, row + 1)} : Range<int64_t>{};
}

/// The sums of length(i) before each i up to count.
template <class Length>
Buffer<int64_t> firsts_of(Context& context, int64_t count, Length length) {
  Buffer<int64_t> firsts(context, count + 1);
  for_each(context, count + 1, [=, to = firsts.data()] SPARSE_LAMBDA(int64_t i) { to[i] = i < count ? length(i) : 0; });
  exclusive_scan(context, firsts);
  return firsts;
}

/// Numbers the terms of the huge rows, and their items. A row has a term for each entry of A, whose items are its
/// products. A last term has an item for each entry of D or of the mask, so that each of those gets a run.
struct Numbering {
  ResultProblem p;
  int64_t row_count;
  const int64_t* rows;
  const int64_t* first_terms;  ///< Of each row.
  int64_t term_count;
  const int64_t* first_items = nullptr;  ///< Of each term.

  struct Term {
    int64_t listed;        ///< Its row's place among the huge ones.
    int64_t left;          ///< Its entry of A, or -1.
    Range<int64_t> right;  ///< Its entries of B, or else of D.
  };

  SPARSE_DEVICE Term term(int64_t t) const {
    const int64_t listed = range_of(first_terms, row_count, t);
    if (t + 1 == first_terms[listed + 1]) return {listed, -1, entries_of(p.d, rows[listed])};
    const int64_t left = row_begin(p.a, rows[listed]) + t - first_terms[listed];
    return {listed, left, entries_of(p.b, column_of(p.a, left))};
  }

  /// An item's term, with `right` starting at the item's own entry.
  SPARSE_DEVICE Term item(int64_t i) const {
    const int64_t t = range_of(first_items, term_count, i);
    Term own = term(t);
    own.right.begin += i - first_items[t];
    return own;
  }
};

/// The items in the order of their keys, which have the listed row above the column.
struct SortedItems {
  Buffer<int64_t> keys;
  Buffer<int32_t> items;
  int column_bits;
};

/// The list ends with a run in the row after the last. It has one item of its own, and the products that a mask lacks.
SortedItems sort_items(Context& context, const Numbering& numbering, int64_t count) {
  const int bits = bits_below(numbering.p.b.cols);
  SortedItems sorted{{context, count + 1}, {context, count + 1}, bits};
  const auto key_of = [=] SPARSE_LAMBDA(int64_t i) -> int64_t {
    const ResultProblem& p = numbering.p;
    const int64_t last_run = numbering.row_count << bits;
    if (i == count) return last_run;
    const Numbering::Term item = numbering.item(i);
    const int64_t column = item.left < 0 ? column_of(p.d, item.right.begin) : column_of(p.b, item.right.begin);
    if (p.masked) {
      const Range<int64_t> mask = entries_of(p.d, numbering.rows[item.listed]);
      const int64_t k = binary_search(mask.begin, mask.end, [&](int64_t j) { return column_of(p.d, j) >= column; });
      if (k == mask.end || column_of(p.d, k) != column) return last_run;
    }
    return item.listed << bits | column;
  };
  for_each(context, count + 1, [=, keys = sorted.keys.data(), items = sorted.items.data()] SPARSE_LAMBDA(int64_t i) {
    keys[i] = key_of(i);
    items[i] = static_cast<int32_t>(i);
  });
  sort_pairs(context, sorted.keys, sorted.items, bits_below(numbering.row_count + 1) + bits);
  return sorted;
}

/// Makes an entry of each run of equal keys but the last.
void find_entries(Context& context, ListedRows& listed, const SortedItems& sorted) {
  const int64_t* keys = sorted.keys.data();
  const int64_t count = sorted.keys.size();
  const int bits = sorted.column_bits;
  const Selected runs(context, count, [keys] SPARSE_LAMBDA(int64_t k) { return k == 0 || keys[k] != keys[k - 1]; });
  listed.entries = runs.size() - 1;
  listed.runs = {context, runs.size()};
  listed.columns = {context, runs.size(), bits > 31};
  listed.first_entries = {context, listed.rows.size() + 1};
  runs.for_each(context,
                [=, starts = listed.runs.data(), columns = listed.columns.view()] SPARSE_LAMBDA(int64_t e, int64_t k) {
                  starts[e] = static_cast<int32_t>(k);
                  store(columns, e, keys[k] & ((int64_t{1} << bits) - 1));
                });
  for_each(context, listed.first_entries.size(),
           [=, starts = runs.bits(), firsts = listed.first_entries.data()] SPARSE_LAMBDA(int64_t i) {
             firsts[i] = starts.rank(binary_search<int64_t>(0, count, [=](int64_t k) { return keys[k] >> bits >= i; }));
           });
}

void find_factors(Context& context, ListedRows& listed, const Numbering& numbering, const SortedItems& sorted) {
  const int64_t count = sorted.items.size() - 1;
  listed.left = {context, count, numbering.p.a.nnz > INT32_MAX};
  listed.right = {context, count, numbering.p.b.nnz > INT32_MAX};
  for_each(context, count,
           [=, items = sorted.items.data(), left = listed.left.view(),
            right = listed.right.view()] SPARSE_LAMBDA(int64_t k) {
             const Numbering::Term item = numbering.item(items[k]);
             store(left, k, item.left);
             store(right, k, item.right.begin);
           });
}

Buffer<int64_t> huge_rows(Context& context, const RowWork* work, int64_t count) {
  const Selected huge(context, count, [work] SPARSE_LAMBDA(int64_t row) { return work[row].huge != 0; });
  Buffer<int64_t> rows(context, huge.size());
  huge.for_each(context, [to = rows.data()] SPARSE_LAMBDA(int64_t i, int64_t row) { to[i] = row; });
  return rows;
}

/// Where the listed entries go in C.
struct Places {
  struct Place {
    int64_t row;
    int64_t entry;
  };

  SPARSE_DEVICE Place operator()(int64_t entry) const {
    const int64_t listed = range_of(first_entries, count, entry);
    return {rows[listed], row_begin(c, rows[listed]) + entry - first_entries[listed]};
  }

  CsrPattern c;
  int64_t count;
  const int64_t* rows;
  const int64_t* first_entries;
};

/// Sums some of the products of a run, which is a line with a place for each element of C's block.
template <class Stored>
struct RunProducts {
  BlockRows a;
  BlockRows b;
  BlockRows c;
  const int32_t* runs;
  IndexArray left;
  IndexArray right;

  SPARSE_DEVICE SumOf<Stored> operator()(const LineShare& share, Range<int64_t> steps) const {
    const BlockElement e = element_at(c, static_cast<int>(share.place));
    const int64_t first = runs[share.line];
    SumOf<Stored> sum{};
    for (int64_t k = first + steps.begin + share.lane; k < first + steps.end; k += share.lanes) {
      const int64_t term = load(left, k);
      if (term >= 0) sum = sum + block_product<Stored>(a, term, b, load(right, k), e);
    }
    return sum;
  }
};

/// Writes one value of C.
template <class Stored>
struct ListedValue : Numeric<Stored, int64_t> {
  using T = SumOf<Stored>;

  RunProducts<Stored> products;
  BlockRows addend;
  Places places;
  LongLines long_runs;

  SPARSE_DEVICE T sum_of(const LineShare& share) const {
    const Range<int64_t> run{products.runs[share.line], products.runs[share.line + 1]};
    return run.size() > long_runs.limit ? total_of_pieces<T>(long_runs, share, run) : products(share, {0, run.size()});
  }

  SPARSE_DEVICE void operator()(int64_t slot) const {
    const BlockRows& result = products.c;
    const int64_t listed = divide(slot, result.area());
    const LineShare share{.line = listed, .place = slot - listed * result.area()};
    const BlockElement e = element_at(result, static_cast<int>(share.place));
    const Places::Place place = places(listed);
    const auto [alpha, beta] = this->scalars.get();
    T value{};
    if (!is_padding(result, place.entry, e.i, e.j)) {
      if (!is_zero(alpha)) value = alpha * sum_of(share);
      const Range<int64_t> in_d = this->entries_of_d(place.row, beta);
      const int64_t k = in_d.size() > 0 ? this->entry_of_d(in_d, this->c_rows.entries(place.row), place.entry) : -1;
      if (k >= 0) value = value + beta * this->d.values.current(addend.place(k, e.i, e.j));
    }
    this->c.values.set(result.place(place.entry, e.i, e.j), value);
  }
};

void write_pattern(const Queue& queue, const Problem& p, const Places& places, const CsrPattern& c) {
  if (p.phase == Phase::count) {
    return for_each(queue, places.count, [places, counts = p.product.own_offsets.data()] SPARSE_LAMBDA(int64_t i) {
      counts[places.rows[i]] = places.first_entries[i + 1] - places.first_entries[i];
    });
  }
  for_each(queue, p.product.listed->entries,
           [=, columns = p.product.listed->columns.view()] SPARSE_LAMBDA(int64_t entry) {
             store(c.columns, places(entry).entry, load(columns, entry) + c.base);
           });
}

struct Listed final : Executor {
  using Executor::Executor;

  void run(const Queue& queue, const ResultOperands& o) const override {
    const ListedRows& list = *product.listed;
    const Places places{product.c, list.rows.size(), list.rows.data(), list.first_entries.data()};
    if (finds_pattern()) return write_pattern(queue, *this, places, o.c.pattern);
    with_stored_type(o.type, [&]<class Stored>() {
      const RunProducts<Stored> products{o.a, o.b, o.c, list.runs.data(), list.left.view(), list.right.view()};
      sum_pieces<SumOf<Stored>>(queue, list.long_runs.view(), products);
      for_each(queue, list.entries * o.c.area(),
               ListedValue<Stored>{{product, o}, products, o.d, places, list.long_runs.view()});
    });
  }
};

std::optional<Estimate> estimate(const Problem& p) {
  if (p.bin.kind != BinKind::huge) return {};
  return Estimate{1};
}

}  // namespace

std::shared_ptr<const ListedRows> list_huge_rows(Context& context, const Analysis& p) {
  const Policy& policy = p.policy;
  const bool is_forced = candidates().is_forced(context) && context.forced.kernel == "listed";
  auto listed = std::make_shared<ListedRows>(ListedRows{.rows = huge_rows(context, p.work.data(), p.a.rows)});
  const int64_t rows = listed->rows.size();
  const Buffer<int64_t> first_terms = firsts_of(
      context, rows,
      [a = p.a, row = listed->rows.data()] SPARSE_LAMBDA(int64_t i) { return entries_of(a, row[i]).size() + 1; });
  Numbering numbering{p, rows, listed->rows.data(), first_terms.data(), first_terms.read(rows)};
  // Rows that fill the device are faster with a block each, unless each of their pieces would walk very many terms.
  const bool walks_again =
      !p.blocked && p.b.cols > policy.huge_columns && numbering.term_count > rows * policy.huge_terms;
  const bool pays = is_forced || walks_again || rows <= policy.few_huge_rows * context.device.multiprocessors;
  if (!pays || bits_below(rows + 1) + bits_below(p.b.cols) > 63) return {};

  const Buffer<int64_t> first_items = firsts_of(
      context, numbering.term_count, [numbering] SPARSE_LAMBDA(int64_t t) { return numbering.term(t).right.size(); });
  numbering.first_items = first_items.data();
  const int64_t items = first_items.read(numbering.term_count);
  const int64_t most_items = std::min(policy.listed_per_entry * (p.a.nnz + p.b.nnz + p.d.nnz),
                                      context.device.memory_bytes / policy.device_bytes_per_listed);
  if (items >= INT32_MAX || (!is_forced && items > most_items)) return {};

  const SortedItems sorted = sort_items(context, numbering, items);
  find_entries(context, *listed, sorted);
  find_factors(context, *listed, numbering, sorted);
  const Lines runs{.count = listed->entries, .steps = items, .offsets = {listed->runs.data()}, .height = p.area};
  listed->long_runs = SplitLines::measured(context, runs, {policy.long_listed_run, policy.long_listed_run},
                                           info(compute_type_of(p.type)).bytes);
  return listed;
}

Candidate listed() { return {"listed", Serves::both, estimate, Candidate::construct<Listed>}; }

}  // namespace sparse::spgemm
