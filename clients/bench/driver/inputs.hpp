// The operands that the command line names.
#pragma once

#include "bench/driver/options.hpp"
#include "common/matrix_file.hpp"
#include "reference/spmm.hpp"

namespace client::bench {

/// A matrix with values of the type it is to be multiplied in.
struct Problem {
  std::string name;
  Types types;
  Pattern pattern;
  Values values;
  std::optional<reference::DenseMatrix> dense;  ///< The dense operand, which is random if absent.
  bool has_random_values = false;
};

/// Random values; the same, but with entry (i, j) equal to (j, i); or one value on the diagonal and another off it.
enum class ValueKind { random, symmetric, few };

Problem random_problem(std::string name, Pattern pattern, const Types& types, ValueKind kind = ValueKind::random);

Problem load_problem(const Options& options);

/// The matrix on the device, in the function's format and with its structure.
DeviceMatrix upload(const Problem& problem, const Settings& settings);

/// Refuses a layout whose padding this machine's memory cannot hold.
void require_room_for(const Pattern& a, const Storage& storage);

void require_room_for_dense(int64_t rows, int64_t cols);

FileMatrix as_file(Pattern a, Values values);

/// The matrix that -f convert writes: a file's as it was read, rounded only if a type was asked for.
FileMatrix load_for_conversion(const Options& options);

}  // namespace client::bench
