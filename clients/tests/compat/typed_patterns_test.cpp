// The typed conversions, sums, sorts and pruning.
#include "tests/compat/fixture.hpp"

namespace client::test {
namespace {

class CusparsePatterns : public Cusparse {
 protected:
  template <class T>
  testing::AssertionResult made_csr(const T* values, const List& offset_list, const List& column_list,
                                    const List& value_list) {
    if (auto result = holds(offsets, offset_list); !result) return result << " of the offsets";
    if (auto result = holds(columns, column_list); !result) return result << " of the columns";
    return holds(values, value_list);
  }

  template <class T>
  void sums() {
    const T one = number<T>(1);
    T* a = array<T>({1, 2, 3, 4});
    T* b = array<T>(s_list);
    T* c = room<T>(9);
    const auto add = [&](int nnz, T* b_values, int* b_offsets, int* b_columns, auto function, auto* last) {
      return function(handle, 3, 4, &one, plain, 4, a, a_offsets, a_columns, &one, plain, nnz, b_values, b_offsets,
                      b_columns, plain, c, offsets, columns, last);
    };
    OK(add(7, b, s_offsets, s_columns, TYPED(csrgeam2_bufferSizeExt), &bytes));
    void* work = buffer(bytes);
    OK(cusparseXcsrgeam2Nnz(handle, 3, 4, plain, 4, a_offsets, a_columns, plain, 7, s_offsets, s_columns, plain,
                            offsets, &total, work));
    EXPECT_EQ(total, 9);
    EXPECT_TRUE(holds(offsets, {0, 3, 6, 9}));
    OK(add(7, b, s_offsets, s_columns, TYPED(csrgeam2), work));
    EXPECT_TRUE(made_csr(c, {0, 3, 6, 9}, {0, 1, 2, 0, 1, 2, 1, 2, 3}, {5, 2, 2, 2, 5, 2, 5, 5, 4}));
    // Into B itself, with no counting call.
    OK(add(9, c, offsets, columns, TYPED(csrgeam2_bufferSizeExt), &bytes));
    OK(add(9, c, offsets, columns, TYPED(csrgeam2), buffer(bytes)));
    EXPECT_TRUE(holds(c, {6, 2, 4, 2, 5, 2, 8, 5, 8}));
  }

  template <class T>
  void blocks() {
    T* a = array<T>({1, 2, 3, 4});
    T* bsr = room<T>(16);
    OK(cusparseXcsr2bsrNnz(handle, kByRows, 3, 4, plain, a_offsets, a_columns, 2, plain, offsets, &total));
    EXPECT_EQ(total, 4);
    OK(TYPED(csr2bsr)(handle, kByRows, 3, 4, plain, a, a_offsets, a_columns, 2, plain, bsr, offsets, columns));
    EXPECT_TRUE(made_csr(bsr, {0, 2, 4}, {0, 1, 0, 1}, {1, 0, 0, 0, 2, 0, 0, 0, 0, 3, 0, 0, 0, 4, 0, 0}));

    int* const bsr_offsets = std::exchange(offsets, room<int>(5));
    int* const bsr_columns = std::exchange(columns, room<int>(16));
    T* c = room<T>(16);
    OK(TYPED(bsr2csr)(handle, kByRows, 2, 2, plain, bsr, bsr_offsets, bsr_columns, 2, plain, c, offsets, columns));
    EXPECT_TRUE(made_csr(c, {0, 4, 8, 12, 16}, {0, 1, 2, 3, 0}, {1, 0, 2, 0, 0, 0, 0, 0, 0, 3, 0, 4}));
    OK(TYPED(gebsr2csr)(handle, kByRows, 1, 2, plain, bsr, bsr_offsets, bsr_columns, 1, 2, plain, c, offsets, columns));
    EXPECT_TRUE(made_csr(c, {0, 4}, {0, 1, 2, 3}, {1, 0, 0, 0}));

    OK(TYPED(gebsr2gebsc_bufferSize)(handle, 2, 2, 4, bsr, bsr_offsets, bsr_columns, 2, 2, &size));
    OK(TYPED(gebsr2gebsc)(handle, 2, 2, 4, bsr, bsr_offsets, bsr_columns, 2, 2, c, columns, offsets,
                          CUSPARSE_ACTION_NUMERIC, kZeroBased, buffer(size)));
    EXPECT_TRUE(made_csr(c, {0, 2, 4}, {0, 1, 0, 1}, {1, 0, 0, 0, 0, 3, 0, 0, 2, 0, 0, 0, 0, 4, 0, 0}));

    OK(TYPED(gebsr2gebsr_bufferSize)(handle, kByRows, 2, 2, 4, plain, bsr, bsr_offsets, bsr_columns, 2, 2, 2, 4,
                                     &size));
    void* work = buffer(size);
    OK(cusparseXgebsr2gebsrNnz(handle, kByRows, 2, 2, 4, plain, bsr_offsets, bsr_columns, 2, 2, plain, offsets, 2, 4,
                               &total, work));
    EXPECT_EQ(total, 2);
    OK(TYPED(gebsr2gebsr)(handle, kByRows, 2, 2, 4, plain, bsr, bsr_offsets, bsr_columns, 2, 2, plain, c, offsets,
                          columns, 2, 4, work));
    EXPECT_TRUE(made_csr(c, {0, 1, 2}, {0, 0}, {1, 0, 2, 0, 0, 0, 0, 0, 0, 3, 0, 4}));

    constexpr auto kByColumns = CUSPARSE_DIRECTION_COLUMN;
    OK(TYPED(csr2gebsr_bufferSize)(handle, kByColumns, 3, 4, plain, a, a_offsets, a_columns, 3, 2, &size));
    work = buffer(size);
    OK(cusparseXcsr2gebsrNnz(handle, kByColumns, 3, 4, plain, a_offsets, a_columns, plain, offsets, 3, 2, &total,
                             work));
    OK(TYPED(csr2gebsr)(handle, kByColumns, 3, 4, plain, a, a_offsets, a_columns, plain, c, offsets, columns, 3, 2,
                        work));
    EXPECT_TRUE(made_csr(c, {0, 2}, {0, 1}, {1, 0, 0, 0, 0, 3, 2, 0, 0, 0, 0, 4}));
  }

  template <class T>
  void counts() {
    int* each = room<int>(4);
    OK(TYPED(nnz)(handle, CUSPARSE_DIRECTION_COLUMN, 2, 3, plain, array<T>({1, 2, 0, 0, 0, 3}), 2, each, &total));
    EXPECT_EQ(total, 3);
    EXPECT_TRUE(holds(each, {2, 0, 1}));
    T* a = array<T>({1, 2, 3, 4});
    T* c = room<T>(2);
    OK(TYPED(nnz_compress)(handle, 3, plain, a, a_offsets, each, &total, number<T>(2)));
    EXPECT_EQ(total, 2);
    EXPECT_TRUE(holds(each, {0, 0, 2}));
    OK(TYPED(csr2csr_compress)(handle, 3, 4, plain, a, a_columns, a_offsets, 4, each, c, columns, offsets,
                               number<T>(2)));
    EXPECT_TRUE(made_csr(c, {0, 0, 0, 2}, {1, 3}, {3, 4}));
  }

  template <class T>
  void unsorted_rows() {
    T* values = array<T>({2, 1, 4, 3});
    write(columns, {2, 0, 3, 1});
    auto* info = made(cusparseCreateCsru2csrInfo, cusparseDestroyCsru2csrInfo);
    OK(TYPED(csru2csr_bufferSizeExt)(handle, 3, 4, 4, values, a_offsets, columns, info, &bytes));
    void* work = buffer(bytes);
    OK(TYPED(csru2csr)(handle, 3, 4, 4, plain, values, a_offsets, columns, info, work));
    EXPECT_TRUE(made_csr(values, {}, {0, 2, 1, 3}, {1, 2, 3, 4}));
    OK(TYPED(csr2csru)(handle, 3, 4, 4, plain, values, a_offsets, columns, info, work));
    EXPECT_TRUE(made_csr(values, {}, {2, 0, 3, 1}, {2, 1, 4, 3}));
  }

  /// `source` is the arguments that give A, and `amount` those that say how much goes.
  template <class T>
  void prunes(auto source, auto amount, auto info, auto query, auto count, auto fill) {
    T* c = room<T>(4);
    const auto call = [&](auto function, auto middle, auto* last) {
      return std::apply(function, std::tuple_cat(std::tuple(handle), source, std::tuple(amount, plain), middle, info,
                                                 std::tuple(last)));
    };
    OK(call(query, std::tuple(c, offsets, columns), &bytes));
    void* work = buffer(bytes);
    OK(call(count, std::tuple(offsets, &total), work));
    EXPECT_EQ(total, 2);
    OK(call(fill, std::tuple(c, offsets, columns), work));
    EXPECT_TRUE(made_csr(c, {0, 0, 0, 2}, {1, 3}, {3, 4}));
  }

  int* offsets = room<int>(5);
  int* columns = room<int>(16);
  int size = 0;
  int total = 0;
};

TEST_F(CusparsePatterns, Sums) { IN_ALL_TYPES(sums); }
TEST_F(CusparsePatterns, Blocks) { IN_ALL_TYPES(blocks); }
TEST_F(CusparsePatterns, Counts) { IN_ALL_TYPES(counts); }
TEST_F(CusparsePatterns, UnsortedRows) { IN_ALL_TYPES(unsorted_rows); }

#define PRUNES(P, T)                                                                                      \
  {                                                                                                       \
    const T threshold = number<T>(2);                                                                     \
    const std::tuple full(3, 4, array<T>({1, 0, 0, 0, 0, 3, 2, 0, 0, 0, 0, 4}), 3);                       \
    const std::tuple sparse(3, 4, 4, plain, array<T>({1, 2, 3, 4}), a_offsets, a_columns);                \
    prunes<T>(full, &threshold, std::tuple(), P##Dense2csr_bufferSizeExt, P##Dense2csrNnz, P##Dense2csr); \
    prunes<T>(sparse, &threshold, std::tuple(), P##Csr2csr_bufferSizeExt, P##Csr2csrNnz, P##Csr2csr);     \
    prunes<T>(full, 80.0F, info, P##Dense2csrByPercentage_bufferSizeExt, P##Dense2csrNnzByPercentage,     \
              P##Dense2csrByPercentage);                                                                  \
    prunes<T>(sparse, 50.0F, info, P##Csr2csrByPercentage_bufferSizeExt, P##Csr2csrNnzByPercentage,       \
              P##Csr2csrByPercentage);                                                                    \
  }

TEST_F(CusparsePatterns, Pruning) {
  const std::tuple info(made(cusparseCreatePruneInfo, cusparseDestroyPruneInfo));
  PRUNES(cusparseHprune, __half)
  PRUNES(cusparseSprune, float)
  PRUNES(cusparseDprune, double)
}

/// Only the threshold, in the info, and the offsets carry over from the counting call.
TEST_F(CusparsePatterns, PruningByPercentageReadsTheValuesAgain) {
  auto* info = made(cusparseCreatePruneInfo, cusparseDestroyPruneInfo);
  double* a = room(4);
  double* c = room(2);
  const auto check = [&](auto source, auto query, auto count, auto fill, const List& before, const List& after) {
    const auto call = [&](auto function, auto middle, auto* last) {
      return std::apply(function, std::tuple_cat(std::tuple(handle), source, std::tuple(50.0F, plain), middle,
                                                 std::tuple(info, last)));
    };
    write(a, before);
    OK(call(query, std::tuple(c, offsets, columns), &bytes));
    void* work = buffer(bytes);
    OK(call(count, std::tuple(offsets, &total), work));
    write(a, after);
    spoil(work, bytes);
    OK(call(fill, std::tuple(c, offsets, columns), work));
    EXPECT_TRUE(made_csr(c, {0, 1, 2}, {1, 0}, {7, 8}));
  };
  check(std::tuple(2, 2, a, 2), cusparseDpruneDense2csrByPercentage_bufferSizeExt,
        cusparseDpruneDense2csrNnzByPercentage, cusparseDpruneDense2csrByPercentage, {5, 1, 2, 6}, {1, 8, 7, 2});
  check(std::tuple(2, 2, 4, plain, a, ints({0, 2, 4}), ints({0, 1, 0, 1})),
        cusparseDpruneCsr2csrByPercentage_bufferSizeExt, cusparseDpruneCsr2csrNnzByPercentage,
        cusparseDpruneCsr2csrByPercentage, {5, 1, 2, 6}, {1, 7, 8, 2});
}

/// Of n magnitudes, the ceil(n p / 100)th smallest goes, with all that equal it.
TEST_F(CusparsePatterns, PercentagesWithTiesAndExtremes) {
  auto* info = made(cusparseCreatePruneInfo, cusparseDestroyPruneInfo);
  const double* a = array({-3, 1e300, 1 + 0x1p-52, 3, 5e-324, 1, 0, -1e-300});
  for (const auto& [percentage, kept] : {std::pair(0.0F, 7), {25, 6}, {50, 4}, {51, 3}, {75, 1}, {100, 0}}) {
    OK(cusparseDpruneDense2csrByPercentage_bufferSizeExt(handle, 2, 4, a, 2, percentage, plain, nullptr, offsets,
                                                         nullptr, info, &bytes));
    OK(cusparseDpruneDense2csrNnzByPercentage(handle, 2, 4, a, 2, percentage, plain, offsets, &total, info,
                                              buffer(bytes)));
    EXPECT_EQ(total, kept) << percentage;
  }
}

/// The conversion follows the buffer's latest analysis, whichever handle and descriptors that had, and reads the
/// values.
TEST_F(CusparsePatterns, DenseToSparseFollowsTheLatestAnalysis) {
  constexpr auto kAlgorithm = CUSPARSE_DENSETOSPARSE_ALG_DEFAULT;
  double* a = room(4);
  double* c = room(4);
  auto* from = dense(2, 2, a);
  auto* other_handle = made(cusparseCreate, cusparseDestroy);
  OK(cusparseDenseToSparse_bufferSize(handle, from, csr(2, 2, 0, offsets, nullptr, nullptr), kAlgorithm, &bytes));
  void* work = buffer(bytes);
  for (const List& first : {List{0, 0, 0, 0}, {0, 0, 1, 0}, {1, 0, 0, 1}, {1, 1, 1, 1}}) {
    write(a, first);
    OK(cusparseDenseToSparse_analysis(handle, from, csr(2, 2, 0, offsets, nullptr, nullptr), kAlgorithm, work));
    write(a, {0, 2, 3, 0});
    auto* to = csr(2, 2, 0, offsets, nullptr, nullptr);
    OK(cusparseDenseToSparse_analysis(other_handle, dense(2, 2, a), to, kAlgorithm, work));
    write(a, {0, 4, 5, 0});
    write(c, {9, 9, 9, 9});
    OK(cusparseCsrSetPointers(to, offsets, columns, c));
    OK(cusparseDenseToSparse_convert(handle, from, to, kAlgorithm, work));
    EXPECT_TRUE(made_csr(c, {0, 1, 2}, {1, 0}, {5, 4, 9, 9}));
  }
}

TEST_F(CusparsePatterns, CoordinatesAndColumns) {
  OK(cusparseXcsr2coo(handle, ints({1, 3, 3, 5}), 4, 3, columns, CUSPARSE_INDEX_BASE_ONE));
  OK(cusparseXcoo2csr(handle, columns, 4, 4, offsets, CUSPARSE_INDEX_BASE_ONE));
  EXPECT_TRUE(made_csr(a_values, {1, 3, 3, 5, 5}, {1, 1, 3, 3}, {}));

  double* c = room(4);
  const auto transpose = [&](auto function, auto* last) {
    return function(handle, 3, 4, 4, a_values, a_offsets, a_columns, c, offsets, columns, kF64, CUSPARSE_ACTION_NUMERIC,
                    kZeroBased, CUSPARSE_CSR2CSC_ALG1, last);
  };
  OK(transpose(cusparseCsr2cscEx2_bufferSize, &bytes));
  OK(transpose(cusparseCsr2cscEx2, buffer(bytes)));
  EXPECT_TRUE(made_csr(c, {0, 1, 2, 3, 4}, {0, 2, 0, 2}, {1, 3, 2, 4}));
}

TEST_F(CusparsePatterns, SortsAreStableAndPermuteWhatTheyAreGiven) {
  int* rows = ints({2, 0, 2, 0});
  int* p = room<int>(4);
  write(columns, {1, 2, 1, 0});
  OK(cusparseCreateIdentityPermutation(handle, 4, p));
  OK(cusparseXcoosort_bufferSizeExt(handle, 3, 4, 4, rows, columns, &bytes));
  OK(cusparseXcoosortByRow(handle, 3, 4, 4, rows, columns, p, buffer(bytes)));
  EXPECT_TRUE(holds(rows, {0, 0, 2, 2}));
  EXPECT_TRUE(made_csr(p, {}, {0, 2, 1, 1}, {3, 1, 0, 2}));
  OK(cusparseXcoosortByColumn(handle, 3, 4, 4, rows, columns, p, buffer(bytes)));
  EXPECT_TRUE(made_csr(p, {}, {0, 1, 1, 2}, {3, 0, 2, 1}));

  write(columns, {2, 0, 3, 1});
  OK(cusparseXcsrsort_bufferSizeExt(handle, 3, 4, 4, a_offsets, columns, &bytes));
  OK(cusparseXcsrsort(handle, 3, 4, 4, plain, a_offsets, columns, p, buffer(bytes)));
  EXPECT_TRUE(made_csr(p, {}, {0, 2, 1, 3}, {0, 3, 1, 2}));
  write(columns, {0, 2, 3, 1});
  OK(cusparseXcscsort_bufferSizeExt(handle, 4, 3, 4, a_offsets, columns, &bytes));
  OK(cusparseXcscsort(handle, 4, 3, 4, plain, a_offsets, columns, p, buffer(bytes)));
  EXPECT_TRUE(made_csr(p, {}, {0, 2, 1, 3}, {0, 3, 2, 1}));
}

}  // namespace
}  // namespace client::test
