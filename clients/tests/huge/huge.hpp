// For tests past 2^31 entries, rows or columns, which need a GPU with tens of gigabytes.
#pragma once

#include <algorithm>
#include <cmath>

#include "common/device_dense.hpp"
#include "tests/harness/harness.hpp"

namespace client::test {

inline constexpr int64_t kTwoTo31 = int64_t{1} << 31;

class HugeTest : public testing::Test {
 protected:
  void SetUp() override {
    if (lacks_gigabytes(60)) GTEST_SKIP() << "needs 60 GB of device memory";
  }

  static bool lacks_gigabytes(size_t count) { return device::info().is_gpu() && device::free_bytes() < count << 30; }
};

/// For tests whose sizes are fixed, and so have no rehearsal.
class GpuOnlyHugeTest : public HugeTest {
 protected:
  void SetUp() override {
    if (!device::info().is_gpu()) GTEST_SKIP() << "needs a GPU";
    HugeTest::SetUp();
  }
};

/// A count of things that have `each` elements, which together pass 2^31. On the host target, which rehearses these
/// tests, they pass 2^15.
inline int64_t huge_count(int64_t each) { return (device::info().is_gpu() ? kTwoTo31 : 1 << 15) / each + 7; }

/// `size` elements that repeat a short array, made by doubling.
inline DeviceArray repeated(const DeviceArray& period, int64_t size) {
  DeviceArray array(period.type(), size);
  auto* bytes = static_cast<char*>(array.data());
  device::copy(bytes, period.data(), std::min(period.bytes(), array.bytes()));
  for (int64_t done = period.bytes(); done < array.bytes(); done *= 2) {
    device::copy(bytes + done, bytes, std::min(done, array.bytes() - done));
  }
  return array;
}

/// The elements that pass through the host's memory at a time.
inline constexpr int64_t kHugePiece = 1 << 24;

/// Sets each element i of an array of T to element(i).
template <class T, class Element>
void generate(const DeviceArray& array, Element element) {
  Array<T> piece(std::min(array.size(), kHugePiece));
  for (int64_t first = 0; first < array.size(); first += kHugePiece) {
    const int64_t size = std::min(array.size() - first, kHugePiece);
#pragma omp parallel for
    for (int64_t i = 0; i < size; ++i) piece[i] = static_cast<T>(element(first + i));
    device::copy(static_cast<T*>(array.data()) + first, piece.data(), size * sizeof(T));
  }
}

/// Whether each element i of an array of T is element(i).
template <class T, class Element>
testing::AssertionResult holds(const DeviceArray& array, Element element, double tolerance = 0) {
  Array<T> piece(std::min(array.size(), kHugePiece));
  for (int64_t first = 0; first < array.size(); first += kHugePiece) {
    const int64_t size = std::min(array.size() - first, kHugePiece);
    device::copy(piece.data(), static_cast<const T*>(array.data()) + first, size * sizeof(T));
    int64_t wrong = size;
#pragma omp parallel for reduction(min : wrong)
    for (int64_t i = 0; i < size; ++i) {
      const double error = static_cast<double>(piece[i]) - static_cast<double>(element(first + i));
      if (!(std::abs(error) <= tolerance)) wrong = std::min(wrong, i);
    }
    if (wrong < size)
      return testing::AssertionFailure() << "element " << first + wrong << " is " << +piece[wrong] << ", not "
                                         << +element(first + wrong);
  }
  return testing::AssertionSuccess();
}

/// CSR with dense blocks of kSide x kSide down its diagonal, and values that are not yet set. An odd side keeps a place
/// that wraps around at 2^32 from finding the same element there.
template <int64_t kSide>
struct BlockDiagonal : DeviceMatrix {
  BlockDiagonal(sparse_type type, int64_t blocks)
      : DeviceMatrix(Stored{{}, blocks * kSide, blocks * kSide}, type, {SPARSE_I64}) {
    attach({rows + 1, 0, rows * kSide, rows * kSide});
    generate<int64_t>(offsets, [](int64_t row) { return row * kSide; });
    generate<int32_t>(indices, [](int64_t k) { return column_of(k); });
  }

  static int64_t row_of(int64_t k) { return k / kSide; }
  static int64_t column_of(int64_t k) { return k / (kSide * kSide) * kSide + k % kSide; }
};

}  // namespace client::test
