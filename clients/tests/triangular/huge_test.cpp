// A solve past 2^31 entries.
#include "tests/harness/huge.hpp"

#include <cmath>
#include <numeric>

namespace client::test {
namespace {

using TriangularHuge = HugeTest;

/// Every row holds -1/1024 in the first 1024 columns, so from there on each unknown is (1 + 1/1024)^1024.
TEST_F(TriangularHuge, EntriesPastTwoTo31) {
  constexpr int64_t kLength = 1024;
  constexpr int64_t kRows = kTwoTo31 / kLength + 1000;
  Array<int64_t> counting(kRows + 1);
  std::iota(counting.begin(), counting.end(), 0);
  const DeviceArray columns = repeated({SPARSE_I32, std::span(counting).first(kLength), 0}, kRows * kLength);
  const DeviceArray values = repeated({SPARSE_F32, constant_values(SPARSE_F32, 1, -1.0 / kLength)}, kRows * kLength);
  for (int64_t& offset : counting) offset *= kLength;
  const DeviceArray offsets(SPARSE_I64, counting, 0);
  sparse_matrix a = nullptr;
  check(sparse_matrix_create_csr(&a, kRows, kRows, values.size(), offsets.data(), columns.data(), values.data(),
                                 SPARSE_I64, SPARSE_I32, SPARSE_BASE_ZERO, SPARSE_F32));
  const Matrix owner(a);
  check(sparse_matrix_set_structure(a, SPARSE_UNIT_TRIANGULAR, SPARSE_LOWER));

  const device::Stream stream;
  const Handle handle = make_handle(stream);
  const DeviceVector x(SPARSE_F32, constant_values(SPARSE_F32, kRows, 1));
  const float one = 1;
  check(sparse_triangular_solve(handle.get(), SPARSE_OP_NONE, SPARSE_OP_NONE, &one, a, x.descriptor.get(),
                                x.descriptor.get(), nullptr));
  const Values result = x.read();
  const auto [least, most] = std::minmax_element(result.real.begin() + kLength, result.real.end());
  EXPECT_NEAR(*least, std::pow(1 + 1.0 / kLength, kLength), 1e-4);
  EXPECT_NEAR(*most, *least, 1e-5);
}

}  // namespace
}  // namespace client::test
