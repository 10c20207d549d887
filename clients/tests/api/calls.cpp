#include "tests/api/calls.hpp"

#include <numeric>
#include <utility>

#include "common/generators.hpp"

namespace client::test {
namespace {

constexpr float kHalf = 0.5;
constexpr sparse_op kNone = SPARSE_OP_NONE;
constexpr sparse_type kType = SPARSE_F32;
constexpr sparse_type kIndex = SPARSE_I32;
constexpr sparse_base kBase = SPARSE_BASE_ZERO;

/// An argument that may be null, or negative.
template <class T>
struct Any {
  T value;
  operator T() const { return value; }
};

template <class Argument>
constexpr bool kTakesAny = std::is_null_pointer_v<Argument>;
template <class T>
constexpr bool kTakesAny<Any<T>> = true;

template <class T>
constexpr bool kHasBadValue =
    std::is_pointer_v<T> || std::is_enum_v<T> || std::is_same_v<T, int64_t> || std::is_same_v<T, uint32_t>;

template <class T>
T bad_value() {
  if constexpr (std::is_pointer_v<T>) {
    return nullptr;
  } else {
    return static_cast<T>(std::is_same_v<T, uint32_t> ? 1 << 30 : -7);
  }
}

template <class... Parameters, class... Arguments>
Call call_of(const char* name, sparse_status (*function)(Parameters...), Arguments... arguments) {
  const bool can_spoil[] = {(kHasBadValue<Parameters> && !kTakesAny<Arguments>)...};
  Call call{
      name, {}, [=](int spoiled) {
        return [&]<size_t... kPlaces>(std::index_sequence<kPlaces...>) {
          return function((spoiled == int{kPlaces} ? bad_value<Parameters>() : static_cast<Parameters>(arguments))...);
        }
        (std::index_sequence_for<Parameters...>{});
      }};
  for (int i = 0; i < std::ssize(can_spoil); ++i) {
    if (can_spoil[i]) call.spoilable.push_back(i);
  }
  return call;
}

#define CALL(function, ...) calls_.push_back(call_of(#function, function, __VA_ARGS__))

/// A structure for a getter to fill. Each thread makes and uses its own calls.
template <class Info>
Info* sized() {
  thread_local Info info{};
  info.size = sizeof info;
  return &info;
}

std::vector<int64_t> up_to(int64_t count) {
  std::vector<int64_t> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

DeviceMatrix matrix_on(const Pattern& pattern) { return {pattern, random_values(kType, pattern.nnz(), 1), kType}; }

/// With blocks of 3 x 3, the last of which is padded.
Stored block_diagonal(int64_t size) {
  const std::vector<int64_t> offsets = up_to((size + 2) / 3 + 1);
  return {.storage = {Format::bsr, 3, 3},
          .rows = size,
          .cols = size,
          .offsets = {offsets.begin(), offsets.end()},
          .indices = {offsets.begin(), offsets.end() - 1},
          .values = random_values(kType, 9 * offsets.back(), 1)};
}

DeviceDense square(sparse_type type, int64_t size, const Values& values) { return {type, {size, size}, values}; }

}  // namespace

Calls::Calls()
    : pattern_(stencil(Stencil::star, 8, kSize / 8, 1)),
      a_(matrix_on(pattern_)),
      triangle_(matrix_on(pattern_)),
      x_(kType, random_values(kType, kSize, 2)),
      b_(square(kType, kSize, random_values(kType, kSize * kSize, 3))),
      identity_(kIndex, up_to(kSize), 0),
      sampled_(matrix_on(pattern_)),
      blocks_(block_diagonal(kSize), kType),
      result_(matrix_on(pruned(kSize, 1))),
      y_(kType, random_values(kType, kSize, 4)),
      c_(square(kType, kSize, random_values(kType, kSize * kSize, 5))),
      halves_(square(SPARSE_F16, kSize, random_values(SPARSE_F16, kSize * kSize, 6))),
      product_(square(SPARSE_F16, kSize, random_values(SPARSE_F16, kSize * kSize, 7))),
      sparse_(kSize, up_to(9), random_values(kType, 9, 8), kType),
      indices_(kIndex, up_to(pattern_.nnz()), 0),
      spare_matrix_(matrix_on(pattern_)),
      spare_dense_(kType, random_values(kType, kSize, 9)) {
  sparse_handle h = handle_.get();
  check(sparse_matrix_set_structure(triangle_.descriptor.get(), SPARSE_TRIANGULAR, SPARSE_LOWER));
  product_plan_ = plan_spmv(handle_, kNone, a_, x_, y_, kType);
  solve_plan_ = plan_solve(h, kNone, triangle_.descriptor.get());
  check(sparse_tridiagonal_plan(h, y_.descriptor.get(), 0, &out_.plan));
  banded_plan_.reset(std::exchange(out_.plan, nullptr));
  check(sparse_convert_plan(h, kNone, a_.descriptor.get(), result_.descriptor.get(), 0, &out_.plan));
  convert_plan_.reset(std::exchange(out_.plan, nullptr));
  check(sparse_prune24(h, SPARSE_PRUNE24_TILES, halves_.get(), halves_.get()));
  check(sparse_compress24(h, SPARSE_GROUPS_IN_ROWS, halves_.get(), &out_.structured));
  compressed_.reset(std::exchange(out_.structured, nullptr));

  add_descriptors();
  add_products();
  add_conversions();
  add_vectors();
  add_structured();
  add_solvers();
}

sparse_status Calls::make(const Call& call, int spoiled) {
  const sparse_status status = call.run(spoiled);
  check(sparse_plan_destroy(out_.plan));
  check(sparse_memory_destroy(out_.memory));
  check(sparse_structured_destroy(out_.structured));
  check(sparse_vector_destroy(out_.vector));
  check(sparse_dense_destroy(out_.dense));
  check(sparse_matrix_destroy(out_.matrix));
  check(sparse_handle_destroy(out_.handle));
  out_ = {};
  // A call with no plan shrinks its result to what it wrote.
  const sparse_sizes room = result_.sizes();
  check(sparse_matrix_set_arrays(result_.descriptor.get(), &room, result_.offsets.data(), nullptr,
                                 result_.indices.data(), result_.values.data()));
  return status;
}

std::string Calls::outputs() const {
  std::string bytes;
  for (const DeviceArray* array : std::initializer_list<const DeviceArray*>{
           &sampled_.values, &blocks_.values, &result_.offsets, &result_.indices, &result_.values, &y_, &c_.array(),
           &halves_.array(), &product_.array(), &sparse_.values, &indices_}) {
    const Array<std::byte> read = array->read_bytes();
    bytes.append(reinterpret_cast<const char*>(read.data()), read.size());
  }
  return bytes;
}

void Calls::add_descriptors() {
  sparse_handle h = handle_.get();
  CALL(sparse_handle_create, &out_.handle);
  CALL(sparse_handle_clone, h, &out_.handle);
  CALL(sparse_handle_set_workspace, h, nullptr, size_t{0});
  CALL(sparse_handle_get_workspace_needed, h, &out_.bytes);
  CALL(sparse_handle_set_stream, h, Any{stream_.get()});
  CALL(sparse_handle_get_stream, h, &out_.stream);
  CALL(sparse_handle_set_scalar_mode, h, SPARSE_SCALARS_HOST);
  CALL(sparse_handle_get_scalar_mode, h, &out_.mode);
  CALL(sparse_handle_set_dry_run, h, 0);
  CALL(sparse_handle_set_kernel, h, nullptr, nullptr);
  CALL(sparse_handle_get_device, h, sized<sparse_device_info>());
  CALL(sparse_matrix_get_info, a_.descriptor.get(), sized<sparse_matrix_info>());
  CALL(sparse_dense_get_info, b_.get(), sized<sparse_dense_info>());
  CALL(sparse_vector_get_info, sparse_.descriptor.get(), sized<sparse_vector_info>());
  CALL(sparse_matrix_get_hint, a_.descriptor.get(), SPARSE_HINT_PLAN_BYTES, &out_.count);
  CALL(sparse_memory_create, h, 64, &out_.memory);
  CALL(sparse_memory_get_address, memory_.get(), &out_.address);
  CALL(sparse_memory_destroy_in_stream, h, nullptr);

  // Describing reads no array, so the same three serve every format.
  sparse_matrix* made = &out_.matrix;
  void* offsets = a_.offsets.data();
  void* indices = a_.indices.data();
  const Any values{a_.values.data()};
  CALL(sparse_matrix_create_csr, made, 4, 4, 8, Any{offsets}, Any{indices}, values, kIndex, kIndex, kBase, kType);
  CALL(sparse_matrix_create_csc, made, 4, 4, 8, Any{offsets}, Any{indices}, values, kIndex, kIndex, kBase, kType);
  CALL(sparse_matrix_create_coo, made, 4, 4, 8, Any{offsets}, Any{indices}, values, kIndex, kBase, kType);
  CALL(sparse_matrix_create_coo_pairs, made, 4, 4, 8, Any{indices}, values, kIndex, kBase, kType);
  CALL(sparse_matrix_create_ell, made, 4, 4, 2, Any{indices}, values, kIndex, kBase, kType);
  CALL(sparse_matrix_create_sliced_ell, made, 4, 4, 2, 8, Any{offsets}, Any{indices}, values, kIndex, kIndex, kBase,
       kType);
  CALL(sparse_matrix_create_hyb, made, 4, 4, 1, 2, Any{offsets}, Any{indices}, values, kIndex, kBase, kType);
  CALL(sparse_matrix_create_bsr, made, 4, 4, 2, 2, 2, SPARSE_ORDER_ROW, Any{offsets}, Any{indices}, values, kIndex,
       kIndex, kBase, kType);
  CALL(sparse_matrix_create_blocked_ell, made, 4, 4, 2, 2, Any{indices}, values, kIndex, kBase, kType);
  CALL(sparse_matrix_create_blocked_ell_by_columns, made, 4, 4, 2, 2, Any{indices}, values, kIndex, kBase, kType);
  CALL(sparse_matrix_create_dense, made, b_.get());

  sparse_matrix spare = spare_matrix_.descriptor.get();
  static constexpr sparse_sizes kSizes{kSize + 1, 0, 8, 8};
  CALL(sparse_matrix_set_values, spare, values);
  CALL(sparse_matrix_set_arrays, spare, &kSizes, Any{offsets}, nullptr, Any{indices}, values);
  CALL(sparse_matrix_set_structure, spare, SPARSE_SYMMETRIC, SPARSE_UPPER);
  CALL(sparse_matrix_set_hint, spare, SPARSE_HINT_ORDERED_ROWS, 0);
  CALL(sparse_matrix_set_batch, spare, 2, 0, 0, 8);
  CALL(sparse_matrix_get_size, spare, nullptr, nullptr, Any{&out_.sizes});
  CALL(sparse_matrix_check, h, a_.descriptor.get());

  CALL(sparse_dense_create_vector, &out_.dense, 4, values, kType);
  CALL(sparse_dense_create_matrix, &out_.dense, 2, 2, 2, values, SPARSE_ORDER_ROW, kType);
  CALL(sparse_dense_set_batch, spare_dense_.descriptor.get(), 2, kSize);
  CALL(sparse_dense_set_values, spare_dense_.descriptor.get(), values);

  CALL(sparse_plan_get_bytes, product_plan_.get(), &out_.bytes);
  CALL(sparse_plan_get_kernel, product_plan_.get(), &out_.name);
  CALL(sparse_plan_get_sizes, convert_plan_.get(), &out_.sizes);
  CALL(sparse_plan_update_values, h, product_plan_.get(), a_.descriptor.get());
  CALL(sparse_plan_destroy_in_stream, h, nullptr);
}

void Calls::add_products() {
  sparse_handle h = handle_.get();
  sparse_matrix a = a_.descriptor.get();
  sparse_matrix sampled = sampled_.descriptor.get();
  sparse_matrix result = result_.descriptor.get();
  sparse_dense x = x_.descriptor.get();
  sparse_dense y = y_.descriptor.get();
  sparse_dense b = b_.get();
  sparse_dense c = c_.get();
  sparse_plan* plan = &out_.plan;
  static constexpr sparse_fusion kFusion{SPARSE_REDUCE_MAX, nullptr, 1, nullptr};
  CALL(sparse_spmv_plan, h, SPARSE_OP_TRANSPOSE, a, x, y, kType, SPARSE_PLAN_CONSTANT_VALUES, plan);
  CALL(sparse_spmv, h, kNone, &kHalf, a, x, &kHalf, y, kType, nullptr);
  CALL(sparse_spmv_masked, h, &kHalf, blocks_.descriptor.get(), 3, identity_.data(), nullptr, x, &kHalf, y, kType);
  CALL(sparse_spmm_plan, h, SPARSE_OP_TRANSPOSE, kNone, a, b, c, kType, 0, plan);
  CALL(sparse_spmm, h, kNone, SPARSE_OP_TRANSPOSE, &kHalf, a, b, &kHalf, c, kType, nullptr);
  CALL(sparse_spmm_fused, h, kNone, kNone, &kHalf, a, b, &kHalf, c, kType, Any{&kFusion}, nullptr);
  CALL(sparse_gemmi_plan, h, kNone, kNone, b, a, c, kType, 0, plan);
  CALL(sparse_gemmi, h, kNone, SPARSE_OP_TRANSPOSE, &kHalf, b, a, &kHalf, c, kType, nullptr);
  CALL(sparse_sddmm_plan, h, kNone, kNone, b, b, sampled, kType, plan);
  CALL(sparse_sddmm, h, kNone, kNone, &kHalf, b, b, &kHalf, sampled, kType, nullptr);
  CALL(sparse_count_products, h, SPARSE_OP_TRANSPOSE, kNone, a, a, &out_.count);
  CALL(sparse_spgemm_plan, h, SPARSE_OP_TRANSPOSE, kNone, a, a, Any{a}, result, plan);
  CALL(sparse_spgemm, h, SPARSE_OP_TRANSPOSE, kNone, &kHalf, a, a, &kHalf, Any{a}, result, 0, nullptr);
  CALL(sparse_spgemm_masked_plan, h, kNone, kNone, a, a, sampled, plan);
  CALL(sparse_spgemm_masked, h, kNone, kNone, &kHalf, a, a, &kHalf, sampled, nullptr);
  CALL(sparse_spgeam_plan, h, kNone, SPARSE_OP_TRANSPOSE, a, a, result, plan);
  CALL(sparse_spgeam_count, h, kNone, SPARSE_OP_TRANSPOSE, a, a, result, &out_.count);
  CALL(sparse_spgeam, h, kNone, SPARSE_OP_TRANSPOSE, &kHalf, a, &kHalf, a, result, 0, nullptr);
}

void Calls::add_solvers() {
  sparse_handle h = handle_.get();
  sparse_matrix triangle = triangle_.descriptor.get();
  sparse_matrix factors = sampled_.descriptor.get();
  sparse_dense x = x_.descriptor.get();
  sparse_dense y = y_.descriptor.get();
  sparse_plan* plan = &out_.plan;
  CALL(sparse_triangular_solve_plan, h, SPARSE_OP_TRANSPOSE, triangle, nullptr, plan);
  CALL(sparse_triangular_solve, h, kNone, kNone, &kHalf, triangle, x, y, nullptr);
  CALL(sparse_plan_get_pivot, h, solve_plan_.get(), &out_.count, nullptr);
  CALL(sparse_plan_move_to_copy, h, solve_plan_.get(), triangle);
  CALL(sparse_ilu0_plan, h, factors, plan);
  CALL(sparse_ilu0, h, factors, nullptr, nullptr);
  const void* numbers = b_.array().data();  // Any will do as a boost.
  CALL(sparse_ilu0_device_boost, h, factors, static_cast<const double*>(numbers), numbers, nullptr);
  CALL(sparse_ic0_plan, h, factors, plan);
  CALL(sparse_ic0, h, factors, 0, nullptr);
  CALL(sparse_ic0_by_magnitude, h, factors, 0, nullptr);
  CALL(sparse_color, h, a_.descriptor.get(), nullptr, Any{indices_.data()}, kIndex, Any{&out_.count});
  CALL(sparse_tridiagonal_plan, h, y, 0, plan);
  CALL(sparse_tridiagonal, h, x, x, x, x, y, 0, nullptr);
  CALL(sparse_pentadiagonal_plan, h, y, plan);
  CALL(sparse_pentadiagonal, h, x, x, x, x, x, x, y, nullptr);
  CALL(sparse_plan_get_singular, h, banded_plan_.get(), &out_.count, nullptr);
}

void Calls::add_conversions() {
  sparse_handle h = handle_.get();
  sparse_matrix a = a_.descriptor.get();
  sparse_matrix result = result_.descriptor.get();
  sparse_plan* plan = &out_.plan;
  const Any order{identity_.data()};
  CALL(sparse_convert_plan, h, SPARSE_OP_TRANSPOSE, a, result, 0, plan);
  CALL(sparse_convert, h, SPARSE_OP_TRANSPOSE, a, result, 0, nullptr);
  CALL(sparse_prune_plan, h, a, SPARSE_PRUNE_THRESHOLD, 0.5, result, plan);
  CALL(sparse_prune, h, a, SPARSE_PRUNE_PERCENTAGE, 40, result, 0, nullptr);
  CALL(sparse_extract_plan, h, a, Any{-8}, Any{0}, result, plan);
  CALL(sparse_extract, h, a, Any{-8}, Any{0}, result, nullptr);
  CALL(sparse_permute_plan, h, a, order, order, kIndex, result, plan);
  CALL(sparse_permute, h, a, order, order, kIndex, result, nullptr);
  CALL(sparse_sample, h, b_.get(), Any{-8}, Any{0}, sampled_.descriptor.get());
  CALL(sparse_sort, h, sampled_.descriptor.get(), SPARSE_SUM_DUPLICATES, Any{indices_.data()});
  CALL(sparse_count_stored, h, kNone, a, 0.5, nullptr, kIndex, Any{&out_.sum});
  CALL(sparse_count_entries, h, SPARSE_OP_TRANSPOSE, a, 0.5, Any{indices_.data()}, kIndex, Any{&out_.count});
  CALL(sparse_indices_to_offsets, h, kSize, kSize, identity_.data(), indices_.data(), kIndex, kIndex, kBase);
  CALL(sparse_offsets_to_indices, h, kSize, pattern_.nnz(), a_.offsets.data(), indices_.data(), kIndex, kIndex, kBase);
  CALL(sparse_pad_diagonal, h, blocks_.descriptor.get(), &kHalf);
}

void Calls::add_vectors() {
  sparse_handle h = handle_.get();
  sparse_vector x = sparse_.descriptor.get();
  sparse_dense y = y_.descriptor.get();
  CALL(sparse_vector_create, &out_.vector, kSize, 9, sparse_.indices.data(), Any{sparse_.values.data()}, kIndex, kBase,
       kType);
  CALL(sparse_vector_set_values, x, Any{sparse_.values.data()});
  CALL(sparse_vector_check, h, x);
  CALL(sparse_axpby, h, &kHalf, x, &kHalf, y, kType);
  CALL(sparse_axpy, h, &kHalf, x, y, kType);
  CALL(sparse_dot, h, kNone, x, y, &out_.sum, kType);
  CALL(sparse_rotate, h, &kHalf, &kHalf, x, y);
  CALL(sparse_gemvi, h, kNone, &kHalf, b_.get(), x, &kHalf, y, kType);
  CALL(sparse_gather, h, y, x);
  CALL(sparse_gather_and_zero, h, y, x);
  CALL(sparse_scatter, h, x, y);
}

void Calls::add_structured() {
  sparse_handle h = handle_.get();
  sparse_structured a = compressed_.get();
  sparse_dense b = halves_.get();
  sparse_dense d = product_.get();
  CALL(sparse_prune24, h, SPARSE_PRUNE24_ROW_STRIPS, b, d);
  CALL(sparse_check24, h, SPARSE_GROUPS_IN_COLUMNS, b);
  CALL(sparse_compress24, h, SPARSE_GROUPS_IN_COLUMNS, b, &out_.structured);
  CALL(sparse_decompress24, h, a, d);
  CALL(sparse_structured_get_bytes, a, &out_.bytes);
  CALL(sparse_spmm24_plan, h, kNone, kNone, a, b, d, 0, &out_.plan);
  CALL(sparse_spmm24, h, kNone, kNone, &kHalf, a, b, &kHalf, Any{d}, d, nullptr, nullptr);
  CALL(sparse_gemmi24_plan, h, kNone, SPARSE_OP_TRANSPOSE, b, a, d, 0, &out_.plan);
  CALL(sparse_gemmi24, h, kNone, SPARSE_OP_TRANSPOSE, &kHalf, b, a, &kHalf, Any{d}, d, nullptr, nullptr);
}

}  // namespace client::test
