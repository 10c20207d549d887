// SpGEMM's analysis: measure the work of each row, count its entries, and bin it. Only huge rows keep
// anything for each product.
#include "primitives/select.cuh"
#include "spgemm/bins.cuh"
#include "spgemm/kernels/runs.cuh"

namespace sparse::spgemm {
namespace {

/// The entries of A that a row is measured by. A row with more is deep.
constexpr int kDeepTerms = 256;

bool is_worth_packing(const Device& device, const Analysis& p) {
  if (p.masked || p.is_wide || p.b.nnz == 0) return false;
  const double length = static_cast<double>(p.b.nnz) / static_cast<double>(p.b.rows);
  const int64_t least = std::max(p.policy.packed_products * device.multiprocessors, p.policy.packed_reuse * p.b.nnz);
  return length >= p.policy.packed_length && length * static_cast<double>(p.a.nnz) >= static_cast<double>(least);
}

/// Packs B's rows, unless that saves too little.
PackedRows pack(Context& context, const CsrPattern& b, double most_share, int64_t most_bytes) {
  const auto flags = Buffer<uint8_t>(context, b.nnz + 1).filled(0);
  uint8_t* starts_row = flags.data();
  for_each(context, b.rows + 1, [=] SPARSE_LAMBDA(int64_t row) {
    if (row == b.rows || row_begin(b, row) < row_begin(b, row + 1)) starts_row[row_begin(b, row)] = 1;
  });
  const RunRows<int32_t> entries{b};
  const Selected firsts(context, b.nnz, [=] SPARSE_LAMBDA(int64_t place) {
    const int k = static_cast<int>(place);
    return starts_row[k] | (entries.word(k) ^ entries.word(k - (k > 0)));
  });
  const int64_t bytes = firsts.size() * int64_t{sizeof(Run<int32_t>)};
  if (static_cast<double>(firsts.size()) > most_share * static_cast<double>(b.nnz) || bytes > most_bytes) return {};

  PackedRows packed{{context, b.rows + 1}, {context, bytes}};
  for_each(context, b.rows + 1, [=, bits = firsts.bits(), offsets = packed.offsets.data()] SPARSE_LAMBDA(int64_t row) {
    offsets[row] = static_cast<int32_t>(bits.rank(row_begin(b, row)));
  });
  auto* runs = reinterpret_cast<Run<int32_t>*>(packed.runs.data());
  firsts.for_each(context, [=] SPARSE_LAMBDA(int64_t i, int64_t first) {
    int k = static_cast<int>(first);
    Run<int32_t> run = entries.at(k);
    for (++k; !starts_row[k] && entries.at(k).word == run.word; ++k) run.bits |= entries.at(k).bits;
    runs[i] = run;
  });
  return packed;
}

/// A few lanes sum the lengths of the rows of B that a row of A names. They stop once the row is known to be deep.
struct WorkKernel {
  static constexpr int kThreads = 256;
  static constexpr int kCount = 4;

  ResultProblem p;
  const int32_t* flawed;
  const int32_t* run_offsets;
  int lane_bits;
  // The work that makes a row huge. It is only estimated, so it is counted in floats, which cannot overflow.
  float huge_terms;
  float huge_products;
  float most_windows;
  RowWork* work;

  /// So that the lengths of all the terms that are read add up in an int.
  static SPARSE_DEVICE int limited(int64_t length) {
    return static_cast<int>(std::min<int64_t>(length, INT32_MAX / (kDeepTerms + 1)));
  }

  /// Takes the terms that were not read to be like the first, which have `first_products`. A deep row's terms are also
  /// walked once for each window of its bitmap.
  SPARSE_DEVICE bool is_huge(int64_t terms, int first_products, int64_t in_d) const {
    const auto all = static_cast<float>(terms);
    if (terms <= kDeepTerms) return static_cast<float>(first_products + in_d) > huge_products;
    const float products = static_cast<float>(first_products) * all / (kDeepTerms + 1) + static_cast<float>(in_d);
    const float windows = std::min(products, most_windows);
    return all > huge_terms || std::max(products, all * windows) > huge_products;
  }

  /// Judged by the lengths and the ends of the rows that entries k and k + 1 of A name.
  SPARSE_DEVICE bool are_alike(int64_t k) const {
    const auto named = generate<2>([&](int i) { return column_of(p.a, k + i); });
    const auto in_b = map(named, [&](int64_t i) { return Range<int64_t>{row_begin(p.b, i), row_begin(p.b, i + 1)}; });
    if (in_b[0].size() != in_b[1].size() || in_b[0].size() == 0) return false;
    const int64_t first = column_of(p.b, in_b[1].begin) - column_of(p.b, in_b[0].begin);
    const int64_t last = column_of(p.b, in_b[1].end - 1) - column_of(p.b, in_b[0].end - 1);
    return first == last && (first == 0 || first == 1);
  }

  SPARSE_DEVICE void operator()(int64_t block) const {
    const int lanes = 1 << lane_bits;
    const int rank = thread_index() & (lanes - 1);
    const int64_t row = (block * kThreads + thread_index()) >> lane_bits;
    if (flawed != nullptr && *flawed != 0) {  // No kernel reads a huge row before the host has heard of it.
      if (row < p.a.rows && rank == 0) work[row] = {0, 0, 1, 0, 0, 0};
      return;
    }
    const Range<int64_t> a =
        row < p.a.rows ? Range<int64_t>{row_begin(p.a, row), row_begin(p.a, row + 1)} : Range<int64_t>{};
    const int terms = static_cast<int>(std::min<int64_t>(a.end - a.begin, kDeepTerms + 1));
    int products = 0;
    int runs = 0;
    for (int k = rank; k < terms; k += kCount * lanes) {
      const auto named =
          generate<kCount>([&](int i) { return column_of(p.a, a.begin + std::min(k + i * lanes, terms - 1)); });
      const auto length = map(named, [&](int64_t i) { return limited(row_begin(p.b, i + 1) - row_begin(p.b, i)); });
      const auto packed =
          run_offsets ? map(named, [&](int64_t i) { return limited(run_offsets[i + 1] - run_offsets[i]); }) : length;
      SPARSE_UNROLL
      for (int i = 0; i < kCount; ++i) {
        products += k + i * lanes < terms ? length[i] : 0;
        runs += k + i * lanes < terms ? packed[i] : 0;
      }
    }
    for (int mask = 1; mask < lanes; mask *= 2) {
      products += shuffle_xor(products, mask);
      runs += shuffle_xor(runs, mask);
    }
    if (row >= p.a.rows || rank != 0) return;
    const int64_t in_d = p.d.offsets.data ? row_begin(p.d, row + 1) - row_begin(p.d, row) : 0;
    const auto narrow = [](int64_t count) { return static_cast<uint16_t>(std::min<int64_t>(count, UINT16_MAX)); };
    work[row] = {narrow(terms),
                 terms > kTinyTerms && are_alike(a.begin + static_cast<uint32_t>(row) % (terms - 1)),
                 is_huge(a.size(), products, in_d),
                 narrow(products),
                 narrow(runs),
                 narrow(std::min(runs + in_d, ceil_div(p.b.cols, 32)))};
  }
};

/// The policy's limits for a huge row are multiplied by `scale`.
void measure_rows(const Queue& queue, const Analysis& p, float scale) {
  const Policy& policy = p.policy;
  const auto lanes =
      static_cast<unsigned>(std::clamp<int64_t>(p.a.nnz / p.a.rows / WorkKernel::kCount, 2, kWidestGroup));
  const int lane_bits = std::countr_zero(std::bit_ceil(lanes));
  const int64_t block_products = std::max<int64_t>(policy.huge_block_values / p.area, policy.huge_block_products);
  launch(queue, ceil_div(p.a.rows << lane_bits, WorkKernel::kThreads), 0,
         WorkKernel{p, p.flawed, p.packed.offsets.data(), lane_bits,
                    scale * static_cast<float>(p.blocked ? policy.huge_block_terms : policy.huge_terms),
                    scale * static_cast<float>(p.blocked ? block_products : policy.huge_products),
                    static_cast<float>(p.b.cols) / static_cast<float>(32 * policy.window_words), p.work.data()});
}

/// Counts the entries of each row, unless a mask gives them, and bins the rows by their entries. Returns false if it
/// meets huge rows that are not listed.
bool count_and_bin(Context& context, Analysis& p) {
  const auto bin_by = [&](const CsrPattern& sizes, int largest, int deep_share) {
    const bool can_merge = !p.d.offsets.data && !p.is_wide;  // A merge makes the product's own pattern, and no other.
    sort_into_bins(context, p,
                   {sizes, p.work.data(), largest, p.piece_entries, kDeepTerms / deep_share,
                    p.policy.deep_products / deep_share, can_merge ? p.policy.tiny_products : -1});
    return p.listed || p.bins.front().kind != BinKind::huge;
  };
  // Rows and pieces leave a quarter of a block's shared memory for other needs, with either width of column.
  const int sum_bytes = info(compute_type_of(p.type)).bytes;
  const int most_in_block = context.device.shared_bytes * 3 / 4 / (sum_bytes + 8);
  p.piece_entries = std::min(p.policy.piece_bytes / (sum_bytes + 4), most_in_block) / 4 * 4;
  if (!p.masked) {
    if (p.is_small) {  // With nothing known of its rows, they all count as long.
      p.bins = {{BinKind::long_rows, p.a.rows}};
      if (p.listed) p.bins.push_back({BinKind::huge});
    } else if (!bin_by({.rows = p.a.rows}, kMostHashedWords, 1)) {
      return false;
    }
    for (const auto& kernel : choose_kernels(context, p, Phase::count)) kernel->run(context, {});
    exclusive_scan(context, p.own_offsets);
  }
  const int most_in_group = std::min(kMostGroupEntries, most_in_block / (kGroupThreads / kWidestGroup));
  return bin_by(p.c, most_in_group, p.is_small ? p.policy.small_deep_share : 1);
}

}  // namespace

bool bin_rows(Context& context, Analysis& p, bool lean) {
  const Policy& policy = p.policy;
  p.is_small = p.a.rows <= policy.small_rows * context.device.multiprocessors && p.b.cols <= 32 * policy.small_words;
  p.is_wide = needs_wide_index(std::max({p.a.rows, p.a.nnz, p.b.rows, p.b.cols, p.b.nnz, p.d.nnz}));
  if (p.masked) {
    p.c = {.rows = p.a.rows, .offsets = p.d.offsets, .base = p.d.base};
  } else {
    p.own_offsets = Buffer<int64_t>(context, p.a.rows + 1).filled(0);
    p.c = {.rows = p.a.rows, .offsets = {p.own_offsets.data(), true}};
  }
  if (p.a.rows == 0 || p.b.cols == 0 || (p.masked && p.d.nnz == 0)) return true;

  const Buffer<int32_t> flawed = p.flag_flaws(context);
  p.flawed = flawed.data();
  const auto is_flawed = [&] { return p.flawed && read(context, {std::exchange(p.flawed, nullptr)}, 0) != 0; };
  if (!lean && is_worth_packing(context.device, p)) {
    if (is_flawed()) return false;
    p.packed = pack(context, p.b, policy.packed_share, p.a.rows < p.b.rows ? policy.packed_bytes : INT64_MAX);
  }

  // Huge rows and flaws are rare, so nothing waits to look for them: both show up as a bin of huge rows. Only then are
  // those listed and the binning repeated. If they are not worth listing, the limits grow, which leaves fewer of them.
  const bool lists_all = candidates().is_forced(context) && context.forced.kernel == "listed";
  float scale = lean ? INFINITY : lists_all ? 0 : 1;
  p.work = {context, p.a.rows};
  for (measure_rows(context, p, scale); !count_and_bin(context, p);) {
    if (is_flawed()) return false;
    p.listed = if_memory_allows([&] { return list_huge_rows(context, p); }).value_or(nullptr);
    if (!p.listed) measure_rows(context, p, scale = std::max(8 * scale, 1.0F));
  }
  p.work = {};
  p.flawed = nullptr;
  return true;
}

}  // namespace sparse::spgemm
