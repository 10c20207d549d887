// SciPy's .npz, rocALUTION's .csr and rocsparseio.
#include <complex>
#include <initializer_list>

#include "tests/files/archives.hpp"
#include "tests/files/fixture.hpp"

namespace client::test {
namespace {

using namespace std::string_literals;
using Binary = FileTest;

template <class T>
std::string bytes(std::initializer_list<T> items) {
  return {reinterpret_cast<const char*>(items.begin()), items.size() * sizeof(T)};
}

std::string npy(std::string_view type, std::string_view shape, const std::string& data, bool fortran_order = false) {
  const std::string header = fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': ({}), }}\n", type,
                                         fortran_order ? "True" : "False", shape);
  return "\x93NUMPY\1\0"s + bytes({static_cast<uint16_t>(header.size())}) + header + data;
}

std::string ints(std::initializer_list<int32_t> items) {
  return npy("<i4", fmt::format("{},", items.size()), bytes(items));
}

/// A 2 x 4 matrix.
std::string npz(const std::string& format, Members members) {
  members.emplace_back("format.npy", npy("|S3", "", format));
  members.emplace_back("shape.npy", npy("<i8", "2,", bytes<int64_t>({2, 4})));
  return zip(members);
}

std::string csr_npz(std::initializer_list<int32_t> offsets, std::initializer_list<int32_t> indices,
                    const std::string& data = ints({5, 6}), const std::string& format = "csr") {
  return npz(format, {{"indices.npy", ints(indices)}, {"indptr.npy", ints(offsets)}, {"data.npy", data}});
}

/// The 2 x 4 matrix with 5 at (0, 3) and 6 at (1, 0), but for its values.
std::string rocalution(const std::string& sizes, const std::string& values) {
  return "#rocALUTION binary csr file\n" + sizes + bytes({0, 1, 2}) + bytes({3, 0}) + values;
}

template <class T>
std::string sized(std::initializer_list<T> items) {
  return bytes({sizeof(T), items.size()}) + bytes(items);
}

std::string rocsparseio(std::initializer_list<int64_t> header, const std::string& arrays) {
  return "ROCSPARSEIO.1\0\0\0"s + std::string(512, '\0') + bytes(header) + arrays;
}

const std::string two_entries = "2x4 (0,3)=5 (1,0)=6";

TEST_F(Binary, ReadsEachOfScipysLayouts) {
  const auto read_npz = [&](const std::string& file) { return outcome(save(file, "a.npz")); };
  EXPECT_EQ(read_npz(csr_npz({0, 1, 2}, {3, 0})), two_entries);
  EXPECT_EQ(read_npz(csr_npz({0, 1, 1, 1, 2}, {1, 0}, ints({6, 5}), "csc")), two_entries);
  EXPECT_EQ(
      read_npz(npz("coo", {{"row.npy", ints({1, 0, 1})}, {"col.npy", ints({0, 3, 0})}, {"data.npy", ints({2, 5, 4})}})),
      two_entries);
  EXPECT_EQ(read_npz(npz("dia", {{"offsets.npy", ints({-1, 3})},
                                 {"data.npy", npy("<i4", "2, 4", bytes({6, 9, 9, 9, 9, 9, 9, 5}))}})),
            two_entries);
  const std::string block = bytes({1.0F, 2.0F, 3.0F, 4.0F});
  EXPECT_EQ(read_npz(csr_npz({0, 1}, {1}, npy("<f4", "1, 2, 2", block), "bsr")), "2x4 (0,2)=1 (0,3)=2 (1,2)=3 (1,3)=4");
  EXPECT_EQ(read_npz(csr_npz({0, 1}, {1}, npy("<f4", "1, 2, 2", block, true), "bsr")),
            "2x4 (0,2)=1 (0,3)=3 (1,2)=2 (1,3)=4");
}

TEST_F(Binary, ReadsEachOfNumpysTypes) {
  const auto value = [&](std::string_view type, const std::string& data, const ValueRange& range = {}) {
    return outcome(save(csr_npz({0, 1, 1}, {0}, npy(type, "1,", data)), "a.npz"), range);
  };
  EXPECT_EQ(value("|b1", "\1"), "2x4 (0,0)=1");
  EXPECT_EQ(value("|i1", "\xFF"), "2x4 (0,0)=-1");
  EXPECT_EQ(value("<u2", "\xFF\xFF"), "2x4 (0,0)=65535");
  EXPECT_EQ(value("<i8", bytes<int64_t>({INT64_MAX})), "2x4 (0,0)=9223372036854775807");
  EXPECT_EQ(value("<c8", bytes({1.5F, -2.0F})), "2x4 (0,0)=1.5-2i");
  EXPECT_EQ(value("<u8", bytes({UINT64_MAX})), ": the element of data.npy at place 0 overflows signed 64 bits");
  EXPECT_TRUE(value("<f8", bytes({0.5}), i8_range).starts_with(": the element of data.npy at place 0 does not fit i8"));
  EXPECT_TRUE(value("|O", "").starts_with(": data.npy has the type '|O'"));
}

TEST_F(Binary, RefusesArraysThatDisagree) {
  const auto read_npz = [&](const std::string& file) { return outcome(save(file, "a.npz")); };
  EXPECT_EQ(read_npz(csr_npz({0, 1, 2}, {4, 0})),
            ": the element of indices.npy at place 0 is 4, outside the range 0 to 3");
  EXPECT_EQ(read_npz(csr_npz({0, 2, 1}, {3, 0})),
            ": the element of indptr.npy at place 2 is 1, outside the range 2 to 2");
  EXPECT_EQ(read_npz(csr_npz({0, 1, 1}, {3, 0})),
            ": the element of indptr.npy at place 2 is 1, outside the range 2 to 2");
  EXPECT_EQ(read_npz(csr_npz({0, 2}, {3, 0})), ": the element of indptr.npy array has 2 elements, not 3");
  EXPECT_EQ(read_npz(npz("csr", {})), ": the archive has no data.npy");
  EXPECT_EQ(read_npz(csr_npz({0, 1, 2}, {3, 0}, npy("<f8", "1000000000000,", ""))),
            ": the file ends where the next element of data.npy should be");
  EXPECT_TRUE(read_npz(zip({{"arr_0.npy", ints({1})}})).starts_with(": the file is not a sparse matrix"));
}

TEST_F(Binary, ReadsBothVersionsOfRocalutions) {
  for (const std::string& sizes : {bytes({10602, 2, 4, 2}), bytes({30200}) + bytes<int64_t>({2, 4, 2})}) {
    EXPECT_EQ(outcome(save(rocalution(sizes, bytes({5.0, 6.0})), "a.csr")), two_entries);
    EXPECT_EQ(outcome(save(rocalution(sizes, bytes({5.0, 6.0, 7.0, 8.0})), "a.bin")), "2x4 (0,3)=5+6i (1,0)=7+8i");
    EXPECT_EQ(outcome(save(rocalution(sizes, bytes({5.0})), "a.csr")),
              ": the file does not end with 2 real or complex doubles");
  }
}

TEST_F(Binary, ReadsRocsparseio) {
  const auto read_bin = [&](const std::string& file) { return outcome(save(file, "a.bin")); };
  EXPECT_EQ(
      read_bin(rocsparseio({2, 0, 2, 4, 2, 1, 0, 3, 1}, sized<int64_t>({1, 2, 3}) + sized({4, 1}) + sized({5.0, 6.0}))),
      two_entries);
  EXPECT_EQ(
      read_bin(rocsparseio({2, 1, 2, 4, 2, 0, 0, 2, 0}, sized({0, 1, 1, 1, 2}) + sized({1, 0}) + sized({6.0F, 5.0F}))),
      two_entries);
  EXPECT_EQ(read_bin(rocsparseio({4, 2, 4, 2, 0, 0, 6, 0}, sized({1, 0}) + sized({0, 3}) + sized<int8_t>({6, 5}))),
            two_entries);
  EXPECT_EQ(
      read_bin(rocsparseio({3, 0, 1, 1, 2, 1, 2, 2, 0, 0, 0, 0}, sized({0, 1}) + sized({1}) + sized({1, 2, 3, 4}))),
      "2x4 (0,2)=1 (0,3)=3 (1,2)=2 (1,3)=4");
  EXPECT_EQ(read_bin(rocsparseio({6}, "")), ": the file holds ELL; save the matrix as CSR, CSC, BSR or COO");
}

TEST_F(Binary, EveryTruncationIsRefused) {
  const std::string files[] = {rocalution(bytes({10602, 2, 4, 2}), bytes({5.0, 6.0})),
                               rocsparseio({4, 2, 4, 1, 0, 0, 3, 0}, sized({1}) + sized({0}) + sized({6.0}))};
  for (const std::string& file : files) {
    for (size_t size = 0; size < file.size(); ++size)
      EXPECT_EQ(outcome(save(file.substr(0, size), "a.bin")).front(), ':') << size;
  }
}

TEST_F(Binary, NoFlippedBitOfAnArchiveChangesTheMatrix) {
  const std::string file = csr_npz({0, 1, 2}, {3, 0});
  for (size_t bit = 0; bit < 8 * file.size(); bit += 3) {
    std::string damaged = file;
    damaged[bit / 8] = static_cast<char>(damaged[bit / 8] ^ 1 << bit % 8);
    const std::string result = outcome(save(damaged, "a.npz"));
    EXPECT_TRUE(result == two_entries || result.front() == ':') << bit << ' ' << result;
  }
}

}  // namespace
}  // namespace client::test
