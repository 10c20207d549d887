#include "tests/harness/batch.hpp"

namespace client::test {
namespace {

std::vector<Stored> members_of(Pattern pattern, const Storage& storage, sparse_type type, Own own, int64_t count) {
  std::vector<Stored> members;
  const int64_t whole = pattern.cols / storage.block_cols * storage.block_cols;
  for (int64_t b = 0; b < (own == Own::nothing ? 1 : count); ++b) {
    members.push_back(stored_in(storage, pattern, type, b + 1));
    for (int64_t& column : pattern.columns)
      column = own == Own::pattern && column < whole ? (column + storage.block_cols) % whole : column;
  }
  return members;
}

Stored joined(const std::vector<Stored>& members) {
  Stored all{members[0].storage, members[0].rows, members[0].cols};
  const auto append = [](auto& to, const auto& from) { to.insert(to.end(), from.begin(), from.end()); };
  for (const Stored& member : members) {
    append(all.offsets, member.offsets);
    append(all.row_indices, member.row_indices);
    append(all.indices, member.indices);
    if (!all.row_indices.empty()) all.row_indices.resize(all.indices.size(), 0);  // The two have one stride.
    append(all.values.real, member.values.real);
    append(all.values.imag, member.values.imag);
  }
  return all;
}

}  // namespace

SparseBatch::SparseBatch(const Pattern& pattern, const Storage& storage, sparse_type type, const Mode& mode, Own own,
                         int64_t count)
    : members(members_of(pattern, storage, type, own, count)),
      device(joined(members), type, mode.format, {.misaligned = mode.misaligned}) {
  const sparse_sizes sizes = members[0].sizes();
  device.describe(sizes);
  const int64_t apart = own == Own::pattern ? 1 : 0;
  if (own != Own::nothing)
    check(sparse_matrix_set_batch(get(), count, apart * sizes.offsets, apart * sizes.indices, sizes.values));
}

Values slice(const Values& values, int64_t first, int64_t count) {
  const auto part = [=](const Array<double>& all) {
    return all.empty() ? all : Array<double>(all.begin() + first, all.begin() + first + count);
  };
  return {part(values.real), part(values.imag)};
}

reference::DenseMatrix member_of(const DenseLayout& layout, const Values& values, int64_t b, sparse_op op) {
  const int64_t size = layout.rows * layout.cols;
  return reference::apply(op, {layout.rows, layout.cols, slice(values, layout.count == 1 ? 0 : b * size, size)});
}

}  // namespace client::test
