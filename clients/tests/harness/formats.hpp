// Matrices in every format, for tests.
#pragma once

#include "reference/convert.hpp"
#include "tests/harness/harness.hpp"
#include "tests/harness/patterns.hpp"

namespace client::test {

/// Every format, some in several shapes. The dense ones come last.
const std::vector<Storage>& all_storages();
std::string name_of(const Storage& storage);

/// The awkward patterns that stay small when they are padded or made dense.
const std::vector<TestPattern>& small_patterns();

/// Whole numbers from -3 to 4, whose sums are exact.
Values small_values(sparse_type type, int64_t count, uint64_t seed = 1);

/// With small values, and padding that would spoil any result it reached.
Stored stored_in(const Storage& storage, const Pattern& pattern, sparse_type type, uint64_t seed = 1);

/// The general matrix that the library should see.
reference::Csr meaning_of(const Stored& a, sparse_structure structure = SPARSE_GENERAL,
                          sparse_fill fill = SPARSE_LOWER);

}  // namespace client::test
