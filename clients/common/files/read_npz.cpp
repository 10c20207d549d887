// Reads what scipy.sparse.save_npz writes: a zip archive of .npy arrays, of which "format" names the layout.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <regex>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "common/files/errors.hpp"
#include "common/files/formats.hpp"
#include "common/files/layouts.hpp"

namespace client::files {
namespace {

/// What an .npy array's header says.
struct NpyHeader {
  std::string type;  ///< Such as "<f8".
  bool fortran_order = false;
  std::vector<int64_t> shape;
  int64_t size = 1;

  /// The distance between consecutive elements along an axis.
  int64_t stride(size_t axis) const {
    int64_t distance = 1;
    for (size_t other = 0; other < shape.size(); ++other) {
      if (fortran_order ? other < axis : other > axis) distance *= std::max<int64_t>(shape[other], 1);
    }
    return distance;
  }
};

/// The header is a Python dictionary, whose keys NumPy writes in order.
NpyHeader read_npy_header(ByteSource& source, const std::string& name) {
  constexpr int64_t longest_header = 1024;
  static const std::regex dictionary(R"(\{'descr': '(\S+)', 'fortran_order': (True|False), 'shape': \(([\d, L]*)\))");
  static const std::regex number(R"(\d+)");
  const std::string magic = read_up_to(source, 8);
  if (magic.size() < 8 || !magic.starts_with("\x93NUMPY")) fail_in(source.path(), name + " is not a NumPy array");
  const int64_t length = read_binary_integer(source, {'u', magic[6] == 1 ? 2 : 4}, "header length", 0, longest_header);
  const std::string text = read_exactly(source, length, "header");
  std::smatch match;
  if (!std::regex_search(text, match, dictionary))
    fail_in(source.path(), fmt::format("{} is not an array of numbers: its header is {}", name, quote(text)));

  NpyHeader header{match[1], match[2] == "True", {}};
  int64_t span = 1;  // The size if no axis were empty, which bounds the strides.
  for (std::sregex_iterator each(match[3].first, match[3].second, number), end; each != end; ++each) {
    const std::string digits = each->str();
    int64_t extent = INT64_MAX;
    std::from_chars(digits.data(), digits.data() + digits.size(), extent);
    span = count_product(source.path(), span, std::max<int64_t>(extent, 1));
    header.size *= header.shape.emplace_back(extent);
  }
  return header;
}

BinaryType binary_type(const std::filesystem::path& path, const std::string& name, const std::string& type) {
  static const std::regex known(R"([<|]([iu][1248]|b1|f4|f8|c8|c16))");
  if (!std::regex_match(type, known)) {
    fail_in(path, fmt::format("{} has the type {}; save it as little-endian integers, float32, float64, complex64 or "
                              "complex128",
                              name, quote(type)));
  }
  return {type[1] == 'b' ? 'u' : type[1], std::stoi(type.substr(2))};
}

/// The members of the archive that a sparse matrix can have.
class Npz {
 public:
  explicit Npz(const std::filesystem::path& path) : path_(path) {
    static const std::set<std::string> known = {"shape.npy", "data.npy", "indices.npy", "indptr.npy",
                                                "row.npy",   "col.npy",  "offsets.npy"};
    ByteSource source(path);
    while (const auto name = source.next_member()) {
      if (*name == "format.npy") {
        read_npy_header(source, *name);
        layout = read_up_to(source, 64);
        std::erase(layout, '\0');  // It is bytes or UTF-32.
      } else if (known.contains(*name)) {
        const NpyHeader header = read_npy_header(source, *name);
        const BinaryType type = binary_type(path, *name, header.type);
        arrays_.insert_or_assign(*name, BinaryArray(source, "element of " + *name, type, header.size));
        if (*name == "data.npy") data = header;
      }
      skip_rest(source);
    }
    if (layout.empty())
      fail_in(path, "the file is not a sparse matrix from scipy.sparse.save_npz: it has no format.npy");
  }

  const BinaryArray& operator[](const std::string& name) const {
    const auto found = arrays_.find(name + ".npy");
    if (found == arrays_.end()) fail_in(path_, fmt::format("the archive has no {}.npy", name));
    return found->second;
  }

  std::string layout;
  NpyHeader data;

 private:
  std::filesystem::path path_;
  std::map<std::string, BinaryArray> arrays_;
};

FileMatrix read(const std::filesystem::path& path, const ValueRange& range) {
  const Npz npz(path);
  const BinaryArray& shape = npz["shape"];
  if (shape.size() != 2) fail_in(path, fmt::format("the array has {} dimensions, not 2", shape.size()));
  const BinaryMatrix a{path, shape.integer(0, 0, max_file_count), shape.integer(1, 0, max_file_count), npz["data"],
                       range};
  const NpyHeader& data = npz.data;
  const size_t axes = npz.layout == "bsr" ? 3 : npz.layout == "dia" ? 2 : 1;
  if (data.shape.size() != axes)
    fail_in(path, fmt::format("data.npy has {} dimensions, not {}", data.shape.size(), axes));

  if (npz.layout == "coo") return from_coordinates(a, npz["row"], npz["col"]);
  if (npz.layout == "dia") {
    npz["offsets"].require_size(data.shape[0]);
    return from_diagonals(a, npz["offsets"], data.shape[1], data.stride(0), data.stride(1));
  }
  Compression compression{.by_columns = npz.layout == "csc"};
  if (npz.layout == "bsr") {
    compression = {false, data.shape[1], data.shape[2], data.stride(0), data.stride(1), data.stride(2)};
  } else if (npz.layout != "csr" && npz.layout != "csc") {
    fail_in(path, fmt::format("the format is {}; expected one of csr, csc, bsr, coo, dia", quote(npz.layout)));
  }
  return from_compressed(a, npz["indptr"], npz["indices"], compression);
}

}  // namespace

const FileFormat kNpz{"npz", ".npz", read};

}  // namespace client::files
