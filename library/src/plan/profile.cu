#include "plan/profile.hpp"

#include "core/entry.hpp"
#include "primitives/for_each.cuh"
#include "primitives/indices.hpp"

namespace sparse {
namespace {

/// A block counts the 128-byte lines that a run of entries touches, in a hashed bitmap.
struct LineCountKernel {
  static constexpr int kThreads = 256;
  static constexpr int kEntries = 2048;
  static constexpr int kSlotBits = 13;

  CsrPattern a;
  int64_t spacing;
  int per_line;
  uint64_t* lines;

  SPARSE_DEVICE void operator()(int64_t block) const {
    int* touched = shared_memory<int>();
    for (int i = thread_index(); i < 1 << kSlotBits; i += kThreads) touched[i] = 0;
    sync_block();
    uint64_t count = 0;
    for (int k = thread_index(); k < kEntries; k += kThreads) {
      const auto line = static_cast<uint32_t>(column_of(a, block * spacing + k) / per_line);
      count += atomic_max(touched + (line * 0x9e3779b1U >> (32 - kSlotBits)), 1) == 0;
    }
    if (count > 0) atomic_add(lines, count);
  }
};

Survey survey_for(const Profile::Request& request) {
  return {request.matrix->layout, request.negative, request.finds_order, request.counts, request.counts_rows};
}

RowOrder order_in(const Findings& found) {
  return found.falls != 0     ? RowOrder::unsorted
         : found.repeats != 0 ? RowOrder::has_duplicates
                              : RowOrder::strictly_sorted;
}

}  // namespace

Profile::Profile(Context& context, const sparse_matrix_s& matrix, Negative negative)
    : Profile(context, Request{.matrix = &matrix, .negative = negative}) {}

Profile::Profile(Context& context, const Request& request) : Profile(of_all(context, std::array{request})[0]) {}

Profile Profile::for_product(Context& context, const sparse_matrix_s& matrix, bool transposed) {
  constexpr int64_t kSmall = 8192;  // Entries and rows for each multiprocessor. Counting more takes longer than a wait.
  const Layout& a = matrix.layout;
  const int64_t rows = transposed ? a.cols : a.rows;
  const bool counts = (a.format == Format::coo || a.is_compressed()) && !a.by_rows(transposed) &&
                      a.structure == SPARSE_GENERAL && a.batch.patterns() == 1 &&
                      a.stored + rows <= kSmall * context.device.multiprocessors;
  const auto zeros = Buffer<int32_t>(context, counts ? rows : 0).filled(0);
  return {context, Request{.matrix = &matrix, .counts = zeros.data(), .counts_rows = !transposed}};
}

Profile Profile::of_rearranged(Context& context, const CsrPattern& rows) const {
  Profile profile(context, rows);
  profile.longest_line_ = greatest_count_;
  return profile;
}

std::vector<Profile> Profile::of_all(Context& context, std::span<const Request> requests) {
  const auto is_dense = [](const Request& request) { return request.matrix->layout.format == Format::dense; };
  // A matrix that is given twice, as in A times A, is read once.
  const auto first_like = [&](const Request& request) {
    const auto is_like = [&](const Request& other) { return survey_for(other) == survey_for(request); };
    return std::ranges::find_if(requests, is_like) - requests.begin();
  };
  std::vector<Findings> findings(requests.size());
  if (!std::ranges::all_of(requests, is_dense)) {
    const auto on_device = Buffer<Findings>(context, std::ssize(requests)).filled(0);
    for (int i = 0; i < std::ssize(requests); ++i) {
      if (first_like(requests[i]) == i) run_survey(context, survey_for(requests[i]), on_device.data() + i);
    }
    copy_to_host(context.stream, findings.data(), on_device.data(), findings.size() * sizeof(Findings));
  }
  std::vector<Profile> profiles;
  for (const Request& request : requests) profiles.push_back({context, request, findings[first_like(request)]});
  return profiles;
}

Profile::Profile(Context& context, const Request& request, const Findings& findings)
    : context_(&context), matrix_(*request.matrix), longest_line_(findings.longest_line) {
  try {
    if (findings.fault != 0) refuse_fault(context, survey_for(request), findings.fault);
  } catch (const Error& error) {
    fail(error.status, request.name ? concat("in ", request.name, ", ") : "", error.what());
  }
  Layout& a = matrix_.layout;
  a.has_gaps = findings.has_gaps != 0;
  if (a.batch.patterns() == 1) {
    a.spare += static_cast<int64_t>(findings.spare);
    a.stored -= static_cast<int64_t>(findings.spare);
  }
  a.rows_rise = a.format == Format::coo && findings.row_falls == 0;
  a.columns_rise = a.format == Format::coo && findings.falls == 0;
  if (request.counts) greatest_count_ = findings.greatest_count;
  if (request.finds_order) order_ = order_in(findings);
}

int64_t Profile::longest_line() const {
  if (!longest_line_) longest_line_ = longest_row(*context_, layout().lines());
  return *longest_line_;
}

RowOrder Profile::order() const {
  if (layout().stored < 2) return RowOrder::strictly_sorted;
  if (!order_) {
    const auto on_device = Buffer<Findings>(*context_, 1).filled(0);
    run_survey(*context_, {.a = Layout::of(layout().lines()), .finds_order = true}, on_device.data());
    const Findings findings = on_device.read();
    order_ = order_in(findings);
    longest_line_ = findings.longest_line;
  }
  return *order_;
}

bool Profile::is_scattered(int element_bytes) const {
  constexpr double kScatteredShare = 0.35;  // Of the entries, that are the first of their sample to touch a line.
  using Kernel = LineCountKernel;
  const CsrPattern a = layout().lines();
  const int64_t samples = std::min<int64_t>(a.nnz / Kernel::kEntries, 128);
  if (samples == 0) return false;
  std::optional<bool>& known = is_scattered_[element_bytes];
  if (!known) {
    const auto lines = Buffer<uint64_t>(*context_, 1).filled(0);
    launch(*context_, samples, sizeof(int) << Kernel::kSlotBits,
           Kernel{a, a.nnz / samples, 128 / element_bytes, lines.data()});
    known = static_cast<double>(lines.read()) > kScatteredShare * static_cast<double>(samples * Kernel::kEntries);
  }
  return *known;
}

bool should_check(const Context& context) {
  return checking_enabled() && context.runs() && !is_capturing(context.stream);
}

Buffer<int32_t> flag_flaws(Context& context, std::span<const CsrPattern> patterns) {
  Buffer<int32_t> flag(context, 1);
  const auto findings = Buffer<Findings>(context, 1).filled(0);
  for (const CsrPattern& a : patterns) run_survey(context, {.a = Layout::of(a), .finds_order = true}, findings.data());
  for_each(context, 1, [to = flag.data(), found = findings.data()] SPARSE_LAMBDA(int64_t) {
    *to = (found->fault | found->spare | found->repeats | found->falls) != 0;
  });
  return flag;
}

}  // namespace sparse

sparse_status sparse_matrix_check(sparse_handle handle, sparse_matrix matrix) {
  using namespace sparse;
  return guard(__func__, handle, [&](Context& context) {
    require_not_capturing(context);
    check_matrix(context, deref(matrix, "matrix"));
  });
}
