#include "bench/driver/functions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

#include "sparse/banded.h"

namespace client::bench {
namespace {

Function banded(const char* name, Kind kind, Systems systems, uint32_t method = 0) {
  return {.name = name, .kind = kind, .systems = systems, .method = method};
}

Function numeric(const char* name, Kind kind, Format format = Format::csr) {
  return {.name = name, .kind = kind, .from = format, .repeats = true};
}

Function generic(const char* name, Kind kind) { return {.name = name, .kind = kind, .is_generic = true}; }

std::vector<Function> named_functions() {
  return {generic("spmv", Kind::spmv),
          {"coomv_aos", Kind::spmv, Format::coo_pairs},
          {"bsrxmv", Kind::masked_spmv, Format::bsr},
          generic("spmm", Kind::spmm),
          {"gemmi", Kind::gemmi},
          generic("sddmm", Kind::sddmm),
          {"cooaosddmm", Kind::sddmm, Format::coo_pairs},
          {"csrgemm", Kind::spgemm},
          {"bsrgemm", Kind::spgemm, Format::bsr},
          numeric("csrgemm_reuse", Kind::spgemm),
          numeric("bsrgemm_reuse", Kind::spgemm, Format::bsr),
          numeric("csrgemm_masked", Kind::masked_spgemm),
          {"csrgemm_ptap", Kind::coarsen},
          {"csrgeam", Kind::spgeam},
          {"bsrgeam", Kind::spgeam, Format::bsr},
          numeric("csrgeam_reuse", Kind::spgeam),
          banded("gtsv", Kind::tridiagonal, Systems::shared),
          banded("gtsv_no_pivot", Kind::tridiagonal, Systems::shared, SPARSE_BANDED_NO_PIVOTING),
          banded("gtsv_strided_batch", Kind::tridiagonal, Systems::strided),
          banded("gtsv_no_pivot_strided_batch", Kind::tridiagonal, Systems::strided, SPARSE_BANDED_NO_PIVOTING),
          banded("gtsv_interleaved_batch", Kind::tridiagonal, Systems::interleaved),
          banded("gpsv_strided_batch", Kind::pentadiagonal, Systems::strided),
          banded("gpsv_interleaved_batch", Kind::pentadiagonal, Systems::interleaved),
          generic("spsv", Kind::solve),
          generic("spsm", Kind::solve_many),
          {"csrcolor", Kind::color},
          {"ic0cg", Kind::cg},
          {"spmm24", Kind::spmm24},
          {"prune24", Kind::prune24},
          {"prune24_tiles", Kind::prune24_tiles},
          {"compress24", Kind::compress24},
          {"convert", Kind::rewrite_file},
          generic("sparse_to_sparse", Kind::convert),
          {"gebsr2gebsc", Kind::convert, Format::bsr, Format::bsr, true, true},
          {"csr2csr_compress", Kind::prune},
          {"prune_csr2csr", Kind::prune},
          {"prune_dense2csr", Kind::prune, Format::dense},
          {"prune_csr2csr_by_percentage", Kind::prune_percentage},
          {"prune_dense2csr_by_percentage", Kind::prune_percentage, Format::dense},
          {"extract", Kind::extract},
          {"permute", Kind::permute},
          {"csrsort", Kind::sort},
          {"cscsort", Kind::sort, Format::csc},
          {"coosort", Kind::sort, Format::coo},
          {"nnz", Kind::count, Format::dense},
          {"bsrpad_value", Kind::pad, Format::bsr},
          {"axpby", Kind::axpby},
          {"axpyi", Kind::axpby},
          {"doti", Kind::dot},
          {"dotci", Kind::conjugate_dot},
          {"gthr", Kind::gather},
          {"gthrz", Kind::gather_and_zero},
          {"sctr", Kind::scatter},
          {"roti", Kind::rotate},
          {"gemvi", Kind::gemvi}};
}

std::optional<Format> find_format(std::string_view name) {
  for (size_t i = 0; i < std::size(kFormatNames); ++i) {
    if (name == kFormatNames[i]) return static_cast<Format>(i);
  }
  return name == "gebsr" ? std::optional(Format::bsr) : std::nullopt;
}

}  // namespace

const char* Function::family() const {
  constexpr std::pair<Kind, const char*> kLastOfEach[] = {{Kind::masked_spmv, "SpMV"},
                                                          {Kind::gemmi, "SpMM"},
                                                          {Kind::sddmm, "SDDMM"},
                                                          {Kind::coarsen, "SpGEMM"},
                                                          {Kind::spgeam, "SpGEAM"},
                                                          {Kind::pentadiagonal, "Banded solves"},
                                                          {Kind::solve_many, "Triangular solves"},
                                                          {Kind::cg, "ILU0 and IC0"},
                                                          {Kind::compress24, "2:4 product"},
                                                          {Kind::pad, "Conversions and sorts"},
                                                          {Kind::gemvi, "Sparse vectors"}};
  return std::ranges::lower_bound(kLastOfEach, kind, {}, [](const auto& each) { return each.first; })->second;
}

std::optional<Function> find_function(const std::string& name) {
  for (const Function& function : named_functions()) {
    if (function.name == name) return function;
  }
  const bool rectangular = name.find("gebsr") != std::string::npos;
  for (const auto& [ending, kind] : {std::pair<std::string_view, Kind>{"mv", Kind::spmv},
                                     {"ddmm", Kind::sddmm},
                                     {"mm", Kind::spmm},
                                     {"mm_batched", Kind::spmm},
                                     {"sv", Kind::solve},
                                     {"sm", Kind::solve_many},
                                     {"ilu0", Kind::ilu0},
                                     {"ic0", Kind::ic0}}) {
    const auto format =
        name.ends_with(ending) ? find_format(name.substr(0, name.size() - ending.size())) : std::nullopt;
    if (format) return Function{name, kind, *format, *format, rectangular};
  }
  for (const std::string_view start : {"dense_to_sparse_", "sparse_to_dense_"}) {
    const auto format = name.starts_with(start) ? find_format(name.substr(start.size())) : std::nullopt;
    if (format && start[0] == 'd') return Function{name, Kind::convert, Format::dense, *format};
    if (format) return Function{name, Kind::convert, *format, Format::dense};
  }
  const size_t split = name.find('2');
  const auto from = find_format(name.substr(0, split));
  if (!from || split == std::string::npos) return {};
  const auto to = find_format(name.substr(split + 1));
  if (!to) return {};
  return Function{name, Kind::convert, *from, *to, rectangular};
}

std::string function_names() {
  std::string text;
  for (const Function& function : named_functions()) text += function.name + ", ";
  return fmt::format(
      "{}FORMAT2FORMAT, dense_to_sparse_FORMAT, sparse_to_dense_FORMAT, or FORMAT and one of mv, mm, mm_batched, ddmm, "
      "sv, sm, ilu0 and ic0, where FORMAT is {} or gebsr",
      text, fmt::join(kFormatNames, ", "));
}

}  // namespace client::bench
