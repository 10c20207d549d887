// The banner and the size line of a Matrix Market file.
#pragma once

#include <string_view>

#include "common/files/entries.hpp"
#include "common/files/scanner.hpp"
#include "common/matrix_file.hpp"

namespace client::files {

struct Header {
  bool is_vector = false;  ///< One column, whose index the file leaves out.
  bool is_array = false;   ///< Every value in column-major order, with no indices.
  Field field = Field::real;
  Shape shape;
};

Header read_header(Scanner& scanner);

void require_square_for_symmetry(const Scanner& scanner, const Shape& shape);

/// The banner's word for `field`.
std::string_view field_name(Field field);

}  // namespace client::files
