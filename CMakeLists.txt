cmake_minimum_required(VERSION 3.25)

file(STRINGS library/include/sparse/types.h version_lines REGEX "define SPARSE_VERSION_")
string(REGEX MATCHALL "[0-9]+" version "${version_lines}")
list(JOIN version "." version)
project(sparse VERSION ${version} DESCRIPTION "Sparse linear algebra on GPUs" LANGUAGES C CXX)

set(SPARSE_TARGET cuda CACHE STRING "What the kernels are compiled for: cuda, hip or host")
set_property(CACHE SPARSE_TARGET PROPERTY STRINGS cuda hip host)
option(SPARSE_CLIENTS "Build the benchmark client and the examples" ${PROJECT_IS_TOP_LEVEL})
option(SPARSE_TESTS "Build the tests" ${SPARSE_CLIENTS})
option(SPARSE_WERROR "Treat warnings as errors" OFF)
option(SPARSE_SANITIZE "Build host code with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

include(GNUInstallDirs)
include(cmake/common.cmake)
include(cmake/${SPARSE_TARGET}.cmake)

add_subdirectory(library)
include(cmake/package.cmake)

if(SPARSE_CLIENTS)
  enable_testing()
  add_subdirectory(clients)
endif()
