// A few blocks on each multiprocessor stride over an array, and each wave adds what it found with one atomic a field.
#include "plan/survey.hpp"

#include <limits>

#include "core/entry.hpp"
#include "primitives/for_each.cuh"
#include "primitives/indices.hpp"
#include "primitives/pattern_view.cuh"

namespace sparse {
namespace {

/// The elements that a thread has in flight.
constexpr int kEach = 8;
constexpr int kRowsRank = 2;

/// The same array of every matrix in a batch.
struct Arrays {
  const char* name;
  int rank;  ///< A fault in an array of higher rank is the one reported.
  IndexArray first;
  int64_t size;
  int64_t count = 1;
  int64_t stride = 0;

  SPARSE_DEVICE void note_fault(Findings& found, int64_t member, int64_t i) const {
    found.fault = std::max<uint64_t>(found.fault, (rank + 1) * kMaxSize - 1 - (member * size + i));
  }
};

struct OffsetRule {
  Arrays arrays;
  int64_t base;
  int64_t last;        ///< The greatest offset that the indices have room for.
  int64_t multiple;    ///< Of every offset less the base: sliced ELL's slice height.
  IndexArray indices;  ///< Null unless their order is wanted.

  template <class Index>
  SPARSE_DEVICE void survey(Findings& found, int64_t member, const Index* offsets, StridedRange range) const {
    const auto ends = load_strided<kEach, Reuse::likely>(offsets, range);
    const auto starts = load_strided<kEach, Reuse::likely>(
        offsets - 1, {range.first, range.stride, range.remaining, range.first == 0}, static_cast<Index>(base));
    SPARSE_UNROLL
    for (int k = 0; k < kEach; ++k) {
      if (!range.has(k)) continue;
      const int64_t i = range.first + k * range.stride;
      const int64_t start = starts[k];
      const int64_t end = ends[k];
      if (end < start || end < base || end > (i == 0 ? base : last) || (multiple > 1 && end % multiple != base)) {
        arrays.note_fault(found, member, i);
      } else if (start >= base) {
        found.longest_line = std::max<uint64_t>(found.longest_line, end - start);
        if (i == arrays.size - 1) found.spare = last - end;
        if (indices.data && start > base && end > start) discount_step(found, start - base);
      }
    }
  }

  /// IndexRule counts the steps between all neighbours, so the one into a line's first entry is taken back.
  SPARSE_DEVICE void discount_step(Findings& found, int64_t first_entry) const {
    const int64_t before = load(indices, first_entry - 1);
    const int64_t index = load(indices, first_entry);
    found.repeats -= index == before;
    found.falls -= index < before;
  }
};

struct IndexRule {
  Arrays arrays;
  int64_t base;
  int64_t even_limit;  ///< The limits alternate for interleaved rows and columns.
  int64_t odd_limit;
  int64_t padded = 0;      ///< The indices before this place may be -1.
  int padding = -1;        ///< Or they may be this.
  bool drops = false;      ///< Any index may be negative.
  bool must_rise = false;  ///< None may be less than the one before.
  bool counts_steps = false;
  IndexArray end{};  ///< The first matrix's last offset, if it has offsets. What lies past that may hold anything.
  int64_t end_stride = 0;
  int32_t* counts = nullptr;

  constexpr int64_t limit(int64_t i) const { return (i & 1) == 0 ? even_limit : odd_limit; }
  constexpr bool is_padding(int64_t i, int64_t index) const { return (index == -1 || index == padding) && i < padded; }

  /// Arithmetic in 64 bits would take longer than the loads, so only a range with an index out of bounds has any.
  template <class Index>
  SPARSE_DEVICE void survey(Findings& found, int64_t member, const Index* indices, StridedRange range) const {
    using Unsigned = std::make_unsigned_t<Index>;
    const auto index = load_strided<kEach, Reuse::likely>(indices, range);
    const bool compares = must_rise || counts_steps;
    StridedRange steps{range.first, range.stride, compares ? range.remaining : 0, range.first == 0};
    const auto before = load_strided<kEach, Reuse::likely>(indices - 1, steps);
    if (end.data) {
      const int64_t used = std::clamp<int64_t>(load(end, member * end_stride), base, +kMaxSize) - base - range.first;
      range.remaining = static_cast<int>(std::min<int64_t>(range.remaining, std::max<int64_t>(used, 0)));
      steps.remaining = std::min(steps.remaining, range.remaining);
    }
    const auto bound = static_cast<Unsigned>(
        std::min<uint64_t>(limit(range.first), uint64_t{std::numeric_limits<Index>::max()} + 1 - base));
    const auto is_outside = [&](int k) {
      return range.has(k) && static_cast<Unsigned>(index[k]) - static_cast<Unsigned>(base) >= bound;
    };
    bool any_outside = false;
    int repeats = 0;
    int falls = 0;
    SPARSE_UNROLL
    for (int k = 0; k < kEach; ++k) any_outside |= is_outside(k);
    if (compares) {
      SPARSE_UNROLL
      for (int k = 0; k < kEach; ++k) {
        repeats += steps.has(k) && index[k] == before[k];
        falls += steps.has(k) && index[k] < before[k];
      }
      found.repeats += repeats;
      found.falls += falls;
    }
    if (counts) {
      const auto count = fetch_each<kEach>(
          range, [&](int k) { return is_outside(k) ? 0 : atomic_add(counts + (index[k] - base), 1) + 1; });
      SPARSE_UNROLL
      for (const int each : count.item) found.greatest_count = std::max<uint64_t>(found.greatest_count, each);
    }
    if (!any_outside && (!must_rise || falls == 0)) return;
    SPARSE_UNROLL
    for (int k = 0; k < kEach; ++k) {
      const int64_t i = range.first + k * range.stride;
      const bool is_dropped = drops && index[k] < 0;
      if (range.has(k) && is_dropped) found.has_gaps = 1;
      if ((is_outside(k) && !is_dropped && !is_padding(i, index[k])) ||
          (must_rise && steps.has(k) && index[k] < before[k]))
        arrays.note_fault(found, member, i);
    }
  }
};

constexpr int kSurveyThreads = 256;
constexpr int kSurveyBlocks = 4;  ///< On a multiprocessor.

/// The blocks that apply one rule.
template <class Rule>
struct Pass {
  static constexpr int kRun = kEach * kSurveyThreads;

  Pass(const Device& device, const Rule& given)
      : rule(given),
        runs_each(ceil_div(rule.arrays.size, kRun)),
        blocks(std::min<int64_t>(rule.arrays.count * runs_each, kSurveyBlocks * device.multiprocessors)) {}

  template <class Index>
  SPARSE_DEVICE Findings survey(int64_t block) const {
    const Arrays& arrays = rule.arrays;
    Findings found{};
    for (int64_t run = block; run < arrays.count * runs_each; run += blocks) {
      const int64_t member = arrays.count == 1 ? 0 : divide(run, runs_each);
      const int64_t first = (run - member * runs_each) * kRun + thread_index();
      rule.survey(found, member, static_cast<const Index*>(arrays.first.data) + member * arrays.stride,
                  {first, kSurveyThreads, static_cast<int>(std::min<int64_t>(arrays.size - first, kRun))});
    }
    return found;
  }

  Rule rule;
  int64_t runs_each;  ///< In each member of the batch.
  int64_t blocks;
};

/// One launch for the offsets and an array of indices, since launches take most of a small matrix's time.
template <class Offset, class Index>
struct SurveyKernel {
  static constexpr int kThreads = kSurveyThreads;
  static constexpr int kBlocksPerMultiprocessor = kSurveyBlocks;

  Pass<OffsetRule> offsets;
  Pass<IndexRule> indices;
  Findings* findings;

  SPARSE_DEVICE void operator()(int64_t block) const {
    const bool has_offsets = block < offsets.blocks;
    const Findings found = has_offsets ? offsets.survey<Offset>(block) : indices.survey<Index>(block - offsets.blocks);
    const bool has_rows = !has_offsets && indices.rule.arrays.rank == kRowsRank;
    reduce_into<Reduction::max>(&findings->fault, found.fault);
    reduce_into<Reduction::max>(&findings->longest_line, found.longest_line);
    reduce_into<Reduction::max>(&findings->spare, found.spare);
    reduce_into<Reduction::max>(&findings->has_gaps, found.has_gaps);
    reduce_into<Reduction::sum>(&findings->repeats, found.repeats);
    reduce_into<Reduction::sum>(has_rows ? &findings->row_falls : &findings->falls, found.falls);
    reduce_into<Reduction::max>(&findings->greatest_count, found.greatest_count);
  }
};

void apply(const Queue& queue, const OffsetRule& offsets, const IndexRule& indices, Findings* findings) {
  const auto as = [&]<class Offset, class Index>(Offset, Index) {
    const SurveyKernel<Offset, Index> kernel{{queue.device, offsets}, {queue.device, indices}, findings};
    launch(queue, kernel.offsets.blocks + kernel.indices.blocks, 0, kernel);
  };
  const auto with = [&](auto offset) { indices.arrays.first.wide ? as(offset, int64_t{}) : as(offset, int32_t{}); };
  offsets.arrays.first.wide ? with(int64_t{}) : with(int32_t{});
}

struct Rules {
  OffsetRule offsets;
  IndexRule rows;
  IndexRule indices;
};

Rules rules_of(const Survey& survey) {
  const Layout& a = survey.a;
  const bool drops = a.is_coo() || (survey.negative == Negative::dropped && !a.has_padding());
  const bool pairs = a.format == Format::coo_pairs;
  const char* name = pairs ? "pairs" : a.format == Format::csc ? "row_indices" : "columns";
  const bool is_coo = a.format == Format::coo;
  const bool counts_listed = is_coo && survey.counts_rows;
  const CsrPattern lines = a.lines();
  const int64_t count = a.batch.patterns();
  return {{.arrays = {"offsets", 3, a.offsets, a.sizes().offsets, count, a.batch.offsets_stride},
           .base = a.base,
           .last = a.stored + a.base,
           .multiple = a.format == Format::sliced_ell ? a.width : 1,
           .indices = survey.finds_order ? a.indices : IndexArray{}},
          {.arrays = {"row_indices", kRowsRank, a.row_indices, a.listed(), count, a.batch.indices_stride},
           .base = a.base,
           .even_limit = a.rows,
           .odd_limit = a.rows,
           .drops = drops,
           .must_rise = a.format == Format::hyb,
           .counts_steps = is_coo,
           .counts = counts_listed ? survey.counts : nullptr},
          {.arrays = {name, 1, a.indices, a.sizes().indices, count, a.batch.indices_stride},
           .base = a.base,
           .even_limit = pairs ? a.rows : lines.cols,
           .odd_limit = lines.cols,
           .padded = a.has_padding() ? a.stored - a.listed() : 0,
           .padding = a.has_blocks_by_columns() ? a.base - 1 : -1,
           .drops = drops,
           .counts_steps = survey.finds_order || is_coo,
           .end = a.offsets.from(lines.rows),
           .end_stride = a.batch.offsets_stride,
           .counts = counts_listed ? nullptr : survey.counts}};
}

template <class... Parts>
[[noreturn]] void refuse(const Parts&... parts) {
  fail(SPARSE_ERROR_INVALID_MATRIX, parts...);
}

/// The element that Findings::fault stands for.
struct Fault {
  Fault(const Queue& queue, const Arrays& arrays, uint64_t code) {
    const int64_t bad = kMaxSize - 1 - static_cast<int64_t>(code % kMaxSize);
    member = bad / arrays.size;
    i = bad % arrays.size;
    array = arrays.first.from(member * arrays.stride);
    value = read(queue, array, i);
    place = concat(arrays.name, '[', i, ']', arrays.count > 1 ? concat(" of matrix ", member) : "");
  }

  int64_t member;
  int64_t i;
  IndexArray array;
  int64_t value;
  std::string place;
};

[[noreturn]] void refuse_offset(const Queue& queue, const OffsetRule& rule, uint64_t code) {
  const Fault fault(queue, rule.arrays, code);
  const std::string is = concat(fault.place, " is ", fault.value);
  if (fault.i == 0) refuse(is, ", not the base, ", rule.base);
  const int64_t before = read(queue, fault.array, fault.i - 1);
  if (fault.value < before) refuse(is, ", less than the ", before, " before it");
  if (fault.value <= rule.last) refuse(is, ", which leaves a slice with part of a column");
  refuse(is, ", but the offsets must end at or before nnz + base, ", rule.last);
}

int64_t line_holding(Context& context, const CsrPattern& lines, int64_t entry) {
  return find_first(context, lines.rows, [=] SPARSE_LAMBDA(int64_t i) { return row_begin(lines, i + 1) > entry; });
}

/// `owner` is the matrix, if the message can say which of its lines has the fault.
[[noreturn]] void refuse_index(Context& context, const IndexRule& rule, uint64_t code, const Layout* owner = nullptr) {
  const Fault fault(context, rule.arrays, code);
  std::string place = fault.place;
  if (owner != nullptr) {
    const Format format = owner->format;
    const char* line = format == Format::csr   ? "row "
                       : format == Format::csc ? "column "
                       : format == Format::bsr ? "block row "
                                               : "slice ";
    place +=
        concat(", in ", line, line_holding(context, owner->member(fault.member).lines(), fault.i) + rule.base, ',');
  }
  const int64_t last = rule.limit(fault.i) - 1 + rule.base;
  if (fault.value >= rule.base && fault.value <= last)
    refuse(place, " is ", fault.value, ", less than the one before it");
  refuse(place, " is ", fault.value, ", outside ", rule.base, " to ", last);
}

}  // namespace

void run_survey(const Queue& queue, const Survey& survey, Findings* findings) {
  const Layout& a = survey.a;
  if (a.format == Format::dense || (a.has_offsets() && a.offsets.data == nullptr)) return;
  const Rules rules = rules_of(survey);
  apply(queue, {}, rules.rows, findings);
  apply(queue, rules.offsets, rules.indices, findings);
}

void refuse_fault(Context& context, const Survey& survey, uint64_t fault) {
  const Rules rules = rules_of(survey);
  const auto rank = static_cast<int>(fault / kMaxSize);
  if (rank == rules.offsets.arrays.rank) refuse_offset(context, rules.offsets, fault);
  refuse_index(context, rank == rules.rows.arrays.rank ? rules.rows : rules.indices, fault,
               survey.a.has_offsets() ? &survey.a : nullptr);
}

void check_list(Context& context, const char* name, IndexArray list, int64_t count, int64_t limit, int base,
                bool distinct) {
  const IndexRule rule{{name, 1, list, count}, base, limit, limit};
  const auto findings = Buffer<Findings>(context, 1).filled(0);
  apply(context, {}, rule, findings.data());
  if (const uint64_t fault = findings.read().fault) refuse_index(context, rule, fault);
  if (!distinct || count < 2) return;
  const auto first_use = Buffer<uint64_t>(context, limit).filled(0xff);
  uint64_t* first = first_use.data();
  for_each(context, count, [=] SPARSE_LAMBDA(int64_t k) { atomic_min<uint64_t>(first + load(list, k) - base, k); });
  const int64_t bad = find_first(
      context, count, [=] SPARSE_LAMBDA(int64_t k) { return first[load(list, k) - base] != static_cast<uint64_t>(k); });
  if (bad < count) refuse(name, '[', bad, "] is ", read(context, list, bad), " again");
}

}  // namespace sparse
