/** @file
 * libsparse for C++17: owning types, element types deduced from pointers, sparse results in one call, and exceptions.
 *
 * This header includes all the others, and none of them needs a GPU runtime's. Each function has the name of its C
 * function, whose header says what it does. It takes the handle, then the operands in the order of the formula, and
 * last what has a default. All arrays are in device memory.
 */
#ifndef SPARSE_SPARSE_HPP
#define SPARSE_SPARSE_HPP

#include "sparse/cpp/convert.hpp"
#include "sparse/cpp/products.hpp"
#include "sparse/cpp/solvers.hpp"
#include "sparse/cpp/spgemm.hpp"
#include "sparse/cpp/structured.hpp"
#include "sparse/cpp/vector.hpp"

#endif
