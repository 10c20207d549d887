#include "primitives/check.hpp"

#include <optional>

#include "core/entry.hpp"
#include "core/handle.hpp"
#include "primitives/entries.cuh"
#include "primitives/rows.hpp"

namespace sparse {
namespace {

template <class... Parts>
[[noreturn]] void refuse(const Parts&... parts) {
  fail(SPARSE_ERROR_INVALID_MATRIX, parts...);
}

/// The same array of every matrix in a batch.
struct Arrays {
  const char* name;
  IndexArray first;
  int64_t size;
  int64_t count = 1;
  int64_t stride = 0;
};

struct Fault {
  IndexArray array;
  int64_t member;
  int64_t i;
  int64_t value;
  std::string place;
};

/// The first element for which is_bad(array, i) holds.
template <class Index, class IsBad>
int64_t find_bad_as(Context& context, const Arrays& arrays, IsBad is_bad) {
  const auto* first = static_cast<const Index*>(arrays.first.data);
  if (arrays.count == 1)
    return find_first(context, arrays.size, [=] SPARSE_LAMBDA(int64_t i) { return is_bad(first, i); });
  return find_first(context, arrays.count * arrays.size, [=] SPARSE_LAMBDA(int64_t t) {
    return is_bad(first + t / arrays.size * arrays.stride, t % arrays.size);
  });
}

template <class IsBad>
std::optional<Fault> find_bad(Context& context, const Arrays& arrays, IsBad is_bad) {
  const int64_t bad =
      arrays.first.wide ? find_bad_as<int64_t>(context, arrays, is_bad) : find_bad_as<int32_t>(context, arrays, is_bad);
  if (bad == arrays.count * arrays.size) return {};
  const int64_t member = bad / arrays.size;
  const int64_t i = bad % arrays.size;
  const IndexArray array = arrays.first.from(member * arrays.stride);
  return Fault{array, member, i, read(context, array, i),
               concat(arrays.name, '[', i, ']', arrays.count > 1 ? concat(" of matrix ", member) : "")};
}

struct BadOffset {
  int64_t lines;
  int64_t base;
  int64_t last;
  int64_t multiple;

  template <class Index>
  SPARSE_DEVICE bool operator()(const Index* offsets, int64_t i) const {
    const int64_t offset = offsets[i];
    const int64_t before = offsets[std::max<int64_t>(i - 1, 0)];
    return (i == 0 && offset != base) || offset < before || offset > last || (i == lines && offset != last) ||
           (multiple > 1 && offset % multiple != base);
  }
};

void check_offsets(Context& context, const Layout& a) {
  const BadOffset rule{a.lines().rows, a.base, a.stored + a.base, a.format == Format::sliced_ell ? a.width : 1};
  const auto fault =
      find_bad(context, {"offsets", a.offsets, rule.lines + 1, a.batch.patterns(), a.batch.offsets_stride}, rule);
  if (!fault) return;
  const std::string is = concat(fault->place, " is ", fault->value);
  if (fault->i == 0) refuse(is, ", not the base, ", a.base);
  const int64_t before = read(context, fault->array, fault->i - 1);
  if (fault->value < before) refuse(is, ", less than the ", before, " before it");
  if (fault->value <= rule.last && (fault->value - a.base) % rule.multiple != 0)
    refuse(is, ", which leaves a slice with part of a column");
  refuse(is, ", but the offsets must end at nnz + base, ", rule.last);
}

struct BadIndex {
  int64_t base;
  int64_t even_limit;  ///< The limits alternate for interleaved rows and columns.
  int64_t odd_limit;
  int64_t padded = 0;  ///< The indices before this may be -1.
  bool rising = false;

  constexpr int64_t limit(int64_t i) const { return (i & 1) == 0 ? even_limit : odd_limit; }

  template <class Index>
  SPARSE_DEVICE bool operator()(const Index* indices, int64_t i) const {
    // Without branches, so that the loads of several indices overlap.
    const int64_t index = indices[i];
    const bool falls = index < indices[i - (rising && i > 0)];
    const bool outside = static_cast<uint64_t>(index) - base >= static_cast<uint64_t>(limit(i));
    const bool pads = index == -1 && i < padded;
    return falls || (outside && !pads);
  }
};

/// `owner` is the matrix, if the message can say which of its lines has the fault.
void check_indices(Context& context, const Arrays& arrays, const BadIndex& rule, const Layout* owner = nullptr) {
  const auto fault = find_bad(context, arrays, rule);
  if (!fault) return;
  std::string place = fault->place;
  if (owner != nullptr) {
    const CsrPattern lines = owner->member(fault->member).lines();
    const int64_t line = find_first(context, lines.rows, [lines, bad = fault->i] SPARSE_LAMBDA(int64_t i) {
      return row_begin(lines, i + 1) > bad;
    });
    const Format format = owner->format;
    place += concat(", in ",
                    format == Format::csr   ? "row "
                    : format == Format::csc ? "column "
                    : format == Format::bsr ? "block row "
                                            : "slice ",
                    line + rule.base, ',');
  }
  const int64_t last = rule.limit(fault->i) - 1 + rule.base;
  if (fault->value >= rule.base && fault->value <= last)
    refuse(place, " is ", fault->value, ", less than the one before it");
  refuse(place, " is ", fault->value, ", outside ", rule.base, " to ", last);
}

}  // namespace

void check_matrix(Context& context, const Layout& a) {
  if (a.format == Format::dense || (a.has_offsets() && a.offsets.data == nullptr)) return;
  if (a.has_offsets()) check_offsets(context, a);
  const int64_t count = a.batch.patterns();
  const int64_t stride = a.batch.indices_stride;
  if (a.listed() > 0)
    check_indices(context, {"row_indices", a.row_indices, a.listed(), count, stride},
                  {a.base, a.rows, a.rows, 0, a.format == Format::hyb});
  const bool pairs = a.format == Format::coo_pairs;
  const int64_t limit = a.lines().cols;
  check_indices(context,
                {pairs                     ? "pairs"
                 : a.format == Format::csc ? "row_indices"
                                           : "columns",
                 a.indices, a.sizes().indices, count, stride},
                {a.base, pairs ? a.rows : limit, limit, a.has_padding() ? a.stored - a.listed() : 0},
                a.has_offsets() ? &a : nullptr);
}

void check_list(Context& context, const char* name, IndexArray list, int64_t count, int64_t limit, int base,
                bool distinct) {
  check_indices(context, {name, list, count}, {base, limit, limit});
  if (!distinct || count < 2) return;
  const auto first_use = Buffer<uint64_t>(context, limit).filled(0xff);
  uint64_t* first = first_use.data();
  for_each(context, count, [=] SPARSE_LAMBDA(int64_t k) { atomic_min<uint64_t>(first + load(list, k) - base, k); });
  const int64_t bad = find_first(
      context, count, [=] SPARSE_LAMBDA(int64_t k) { return first[load(list, k) - base] != static_cast<uint64_t>(k); });
  if (bad < count) refuse(name, '[', bad, "] is ", read(context, list, bad), " again");
}

bool should_check(const Context& context) { return checking_enabled() && !is_capturing(context.stream); }

}  // namespace sparse

sparse_status sparse_matrix_check(sparse_handle handle, sparse_matrix matrix) {
  using namespace sparse;
  return guard(__func__, [&] {
    Context& context = context_of(handle);
    const Layout& a = deref(matrix, "matrix").layout;
    require_not_capturing(context);
    check_matrix(context, a);
  });
}
