#include "convert/conversion.hpp"

#include "primitives/for_each.cuh"

namespace sparse {
namespace {

/// Where each row or column goes, from the list of where each comes from.
Indices inverse(Context& context, const char* name, IndexArray from, int64_t size, int base) {
  if (from.data == nullptr) return {};
  check_list(context, name, from, size, size, base, true);
  Indices result(context, size, from.wide);
  for_each(context, size, [=, to = result.view()] SPARSE_LAMBDA(int64_t i) { store(to, load(from, i) - base, i); });
  return result;
}

/// What a descriptor asks of a conversion, apart from its arrays and their sizes.
sparse_matrix_s without_arrays(sparse_matrix_s b) {
  b.layout.offsets.data = b.layout.row_indices.data = b.layout.indices.data = b.values = nullptr;
  b.layout.resize({});
  return b;
}

/// Checks that B can be the result, and says how its entries follow from A's.
Selection select_for(const sparse_matrix_s& matrix, const Request& request, const sparse_matrix_s& result) {
  const Layout& a = matrix.layout;
  const Layout& b = result.layout;
  if (a.batch.count != 1 || b.batch.count != 1) fail(SPARSE_ERROR_NOT_SUPPORTED, "conversions do not take batches");
  if (b.has_blocks_by_columns()) fail(SPARSE_ERROR_NOT_SUPPORTED, "Blocked ELL by columns cannot be a result");
  if (matrix.type != result.type)
    fail(SPARSE_ERROR_NOT_SUPPORTED, "A has ", info(matrix.type).name, " values and B ", info(result.type).name);
  require(b.is_coo() || (request.flags & SPARSE_BY_COLUMN) == 0, "SPARSE_BY_COLUMN is for COO, not ",
          name_of(b.format));

  Selection s{
      .stored_only = b.structure != SPARSE_GENERAL, .band = request.band, .transposed = request.op != SPARSE_OP_NONE};
  if (s.stored_only &&
      (b.structure != a.structure || (b.fill != a.fill) != s.transposed || request.kind != Request::Kind::convert)) {
    fail(SPARSE_ERROR_NOT_SUPPORTED,
         "B must be general, or in sparse_convert have the structure and triangle of op(A)");
  }
  s.one_column = b.format == Format::dense && b.cols == 1 && a.cols != 1 && request.band == Band{0, 0};
  const int64_t rows = s.one_column ? std::min(a.rows, a.cols) : s.transposed ? a.cols : a.rows;
  const int64_t cols = s.one_column ? 1 : s.transposed ? a.rows : a.cols;
  require(b.rows == rows && b.cols == cols, "B is ", b.rows, " x ", b.cols, ", but the result is ", rows, " x ", cols);
  if (request.kind == Request::Kind::prune || a.format == Format::dense) matrix.require_values("A");
  s.threshold = request.kind == Request::Kind::prune                     ? request.amount
                : a.format == Format::dense && b.format != Format::dense ? 0
                                                                         : -1;
  return s;
}

/// B with the result's sizes, once it is known to have room for what `flags` ask for.
sparse_matrix_s result_in(const sparse_matrix_s& a, const sparse_matrix_s& b, const sparse_sizes& needed,
                          uint32_t flags) {
  const sparse_sizes room = b.layout.sizes();
  require(room.indices >= needed.indices && room.row_indices >= needed.row_indices, "B has room for ", room.indices,
          " indices and ", room.row_indices, " row indices, but needs ", needed.indices, " and ", needed.row_indices);
  sparse_matrix_s result = b;
  result.layout.resize(needed);
  if ((flags & SPARSE_PATTERN_ONLY) != 0) {
    require(b.layout.format != Format::dense, "a dense B has no pattern");
  } else {
    a.require_values("A");
    result.require_values("B");
  }
  // A pattern may be shared where only values are written.
  const auto written = result.extents();
  for (size_t i = (flags & SPARSE_VALUES_ONLY) != 0 ? 3 : 0; i < ((flags & SPARSE_PATTERN_ONLY) != 0 ? 3 : 4); ++i)
    require(!a.overlaps(written[i]), "B overlaps A");
  return result;
}

}  // namespace

Profile checked_source(Context& context, const sparse_matrix_s& a, const Request& request, const sparse_matrix_s& b) {
  const bool by_column = b.layout.format == Format::csc || (request.flags & SPARSE_BY_COLUMN) != 0;
  const bool keeps_lines = (select_for(a, request, b).transposed != by_column) == (a.layout.format == Format::csc);
  return {context, Profile::Request{&a, nullptr, Negative::dropped, a.layout.is_compressed() && keeps_lines}};
}

void convert_once(Context& context, const sparse_matrix_s& given, const Request& request, sparse_matrix_s& b,
                  uint32_t flags) {
  const Selection selection = select_for(given, request, b);
  if ((flags & SPARSE_NO_WAIT) != 0)
    return convert_without_waiting(context, given, request, selection, b, Parts::of(flags & Parts::kFlags));
  require_not_capturing(context);
  const Profile profile = checked_source(context, given, request, b);
  const sparse_matrix_s& a = profile.matrix();
  const bool transposes = selection.transposed == (a.layout.format == b.layout.format);
  if (request.kind != Request::Kind::convert || flags != 0 || !transposes || !selection.keeps_places_in(a.layout) ||
      !can_transpose_into(a, b))
    return Conversion(context, profile, request, b).run(context, a, b, flags);
  const int64_t nnz = a.layout.stored;
  const sparse_matrix_s result = result_in(a, b, {a.layout.lines().cols + 1, 0, nnz, nnz}, flags);
  transpose_into(context, a, result);
  b = result;
}

Conversion::Conversion(const Context& made_in, const Profile& profile, const Request& request, const sparse_matrix_s& b)
    : MatrixPlan(made_in, key_of(made_in.device, profile.matrix(), request, b)),
      request_(request),
      result_(without_arrays(b)) {
  const sparse_matrix_s& a = profile.matrix();
  const Layout& layout = a.layout;
  Selection selection = select_for(a, request, b);
  if (request.mode == SPARSE_PRUNE_PERCENTAGE) selection.threshold = threshold_for(context, a, request.amount);
  const Indices new_row = inverse(context, "p", request.p, layout.rows, layout.base);
  const Indices new_column = inverse(context, "q", request.q, layout.cols, layout.base);
  selection.profile = &profile;
  selection.new_row = new_row.view();
  selection.new_column = new_column.view();
  mapping_ = map_conversion(context, a, selection, b, request.flags);
  kernel = concat(name_of(layout.format), " to ", name_of(b.layout.format));
}

PlanKey Conversion::key_of(const Device& device, const sparse_matrix_s& a, const Request& request,
                           const sparse_matrix_s& b) {
  constexpr const char* kOperations[] = {"convert", "prune", "extract", "permute"};
  const auto print_amount = [](int64_t bits) { return concat(std::bit_cast<double>(bits)); };
  return PlanKey(kOperations[static_cast<int>(request.kind)], device)
      .matrix("A", a)
      .op("A", request.op)
      .flags(request.flags)
      .add(nullptr, "mode", request.mode)
      .add(nullptr, "amount", std::bit_cast<int64_t>(request.amount + 0.0), print_amount)
      .add(nullptr, "lowest", request.band.lowest)
      .add(nullptr, "highest", request.band.highest)
      .array(nullptr, "p", request.p)
      .array(nullptr, "q", request.q)
      .type("the permutation", type_of(request.p))
      .result("B", b.layout)
      .type("B", b.type)
      .add("B", "HYB width", b.layout.format == Format::hyb ? b.hyb_width : 0);
}

void Conversion::run(const Queue& queue, const sparse_matrix_s& a, sparse_matrix_s& b, uint32_t flags) const {
  if ((flags & SPARSE_OFFSETS_ONLY) != 0) return write_offsets(queue, a, b);
  const sparse_matrix_s result = result_in(a, b, mapping_.sizes, flags);
  write(queue, a, result, flags);
  b = result;
}

void Conversion::write_offsets(const Queue& queue, const sparse_matrix_s& a, const sparse_matrix_s& b) const {
  const Layout& to = b.layout;
  require(to.has_offsets() && to.offsets.data != nullptr, "B has no offsets");
  require(!a.overlaps(b.extents()[0]), "B overlaps A");
  if (mapping_.dense) return mapping_.dense->write(queue, nullptr, {.offsets = to.offsets, .base = to.base});
  copy_indices(queue, to.offsets, mapping_.lines.offsets, mapping_.sizes.offsets, to.base - mapping_.lines.base);
}

void Conversion::write(const Queue& queue, const sparse_matrix_s& a, const sparse_matrix_s& b, uint32_t flags) const {
  const ValueMap map = mapping_.value_map(request_.op == SPARSE_OP_CONJUGATE_TRANSPOSE);
  if (b.layout.format == Format::dense) return write_dense(queue, b, mapping_.entries.pattern, a.values, map);
  if (mapping_.dense) {
    const Layout pattern = (flags & SPARSE_VALUES_ONLY) == 0 ? b.layout : Layout{};
    void* values = (flags & SPARSE_PATTERN_ONLY) == 0 ? b.values : nullptr;
    return mapping_.dense->write(queue, a.values,
                                 DenseEntries::Result::in(pattern, mapping_.by_column, values, map.conjugate));
  }
  if ((flags & SPARSE_VALUES_ONLY) == 0) write_pattern(queue, mapping_, b.layout);
  if ((flags & SPARSE_PATTERN_ONLY) == 0) write_values(queue, b.values, mapping_.sizes.values, a.values, a.type, map);
}

void Conversion::prepare(const sparse_matrix_s& a) const {
  sparse_matrix_s b = result_;
  b.layout.resize(mapping_.sizes);
  b.layout.offsets.data = this;  // Nothing runs, so any address that is not null serves.
  write(context.only_loading(), a, b, 0);
  if (request_.kind == Request::Kind::prune || (a.layout.format == Format::dense && !mapping_.dense))
    wait_for(context.stream);
}

}  // namespace sparse
