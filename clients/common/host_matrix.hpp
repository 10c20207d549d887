// Matrices and vectors on the host. Values are held as doubles, which represent every element type exactly.
#pragma once

#include <complex>
#include <cstdint>

#include "common/array.hpp"

namespace client {

using Number = std::complex<double>;

struct Values {
  Array<double> real;
  Array<double> imag;  ///< Empty for real values.

  int64_t size() const { return std::ssize(real); }
  bool is_complex() const { return !imag.empty(); }
  Number operator[](int64_t i) const { return {real[i], is_complex() ? imag[i] : 0.0}; }
  void set(int64_t i, Number value) {
    real[i] = value.real();
    if (is_complex()) imag[i] = value.imag();
  }
};

/// The positions of a matrix's entries in zero-based CSR.
struct Pattern {
  int64_t rows = 0;
  int64_t cols = 0;
  Array<int64_t> offsets = {0};
  Array<int64_t> columns;

  int64_t nnz() const { return std::ssize(columns); }
};

}  // namespace client
