// What the tests of sparse.hpp share. They are C++17, so they cannot use the other tests' harness.
#pragma once

#include <gtest/gtest.h>

#include "common/device.hpp"
#include "sparse/sparse.hpp"

namespace client::test {

using Floats = std::vector<float>;
using Ints = std::vector<int>;

inline constexpr sparse_op kNone = SPARSE_OP_NONE;
inline constexpr sparse_op kTranspose = SPARSE_OP_TRANSPOSE;

template <class T>
std::vector<std::remove_const_t<T>> download(T* array, int64_t size) {
  std::vector<std::remove_const_t<T>> host(size);
  device::copy(host.data(), array, size * sizeof(T));
  return host;
}

/// The elements in the order that they are stored.
template <class T>
auto download(const sparse::Dense<T>& dense) {
  return download(dense.values(), dense.info().rows * dense.info().cols);
}

template <class T>
auto values_of(const sparse::Matrix<T>& a) {
  return download(a.values(), a.sizes().values);
}

/// Whether the call throws with this status and a message that holds `text`.
template <class Call>
testing::AssertionResult throws(sparse_status status, const std::string& text, Call call) {
  try {
    call();
  } catch (const sparse::Exception& error) {
    if (error.status() == status && std::string(error.what()).find(text) != std::string::npos)
      return testing::AssertionSuccess();
    return testing::AssertionFailure() << sparse_status_name(error.status()) << ": " << error.what();
  }
  return testing::AssertionFailure() << "nothing was thrown";
}

class Cpp : public testing::Test {
 protected:
  /// A copy in device memory, which lasts until the test ends.
  template <class T = float>
  T* upload(const std::vector<std::remove_const_t<T>>& host) {
    void* array = arrays_.emplace_back(device::allocate(host.size() * sizeof(T))).get();
    device::copy(array, host.data(), host.size() * sizeof(T));
    return static_cast<T*>(array);
  }

  template <class T = float>
  sparse::Dense<T> vector(const std::vector<std::remove_const_t<T>>& host) {
    return {static_cast<int64_t>(host.size()), upload<T>(host)};
  }

  /// In row order.
  template <class T = float>
  sparse::Dense<T> dense(int64_t rows, int64_t cols, const std::vector<std::remove_const_t<T>>& host) {
    return {rows, cols, cols, upload<T>(host), SPARSE_ORDER_ROW};
  }

  /// CSR with an entry for each of these elements, given in row order, that is not zero.
  template <class T = float>
  sparse::Matrix<T> matrix(int rows, int cols, const std::vector<std::remove_const_t<T>>& elements) {
    Ints offsets{0};
    Ints columns;
    std::vector<std::remove_const_t<T>> values;
    for (int i = 0; i < rows; ++i) {
      for (int j = 0; j < cols; ++j) {
        if (elements[i * cols + j] == T{}) continue;
        columns.push_back(j);
        values.push_back(elements[i * cols + j]);
      }
      offsets.push_back(static_cast<int>(columns.size()));
    }
    return sparse::csr(rows, cols, offsets.back(), upload<int>(offsets), upload<int>(columns), upload<T>(values));
  }

  /// All the elements, in row order.
  template <class T>
  auto elements_of(const sparse::Matrix<T>& a) {
    using Value = std::remove_const_t<T>;
    const auto all = dense<Value>(a.rows(), a.cols(), std::vector<Value>(a.rows() * a.cols()));
    sparse::convert(handle, a, sparse::Matrix(all));
    return download(all);
  }

  sparse::OnDevice<const float> on_device(float value) { return sparse::on_device(upload<const float>({value})); }

  device::Stream stream;
  sparse::Handle handle{stream.get()};

 private:
  std::vector<device::Memory> arrays_;
};

}  // namespace client::test
