find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(LibArchive REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(ZLIB REQUIRED)

file(GLOB file_sources CONFIGURE_DEPENDS common/files/*.cpp)
add_library(sparse_files STATIC ${file_sources})
target_include_directories(sparse_files PUBLIC .)
target_link_libraries(sparse_files PUBLIC fmt::fmt LibArchive::LibArchive PRIVATE ZLIB::ZLIB)
if(SPARSE_SANITIZE)
  # Under the sanitizers, GCC wrongly gives this warning inside <regex>.
  target_compile_options(sparse_files PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
endif()

add_library(sparse_clients STATIC
  common/device_$<IF:$<STREQUAL:${SPARSE_TARGET},host>,host,gpu>.cpp
  common/device_algebra.cpp
  common/device_banded.cpp
  common/device_dense.cpp
  common/device_matrix.cpp
  common/elements.cpp
  common/generators.cpp
  common/irregular.cpp
  common/operands.cpp
  reference/banded.cpp
  reference/convert.cpp
  reference/expected.cpp
  reference/formats.cpp
  reference/spgemm.cpp
  reference/spmm.cpp
  reference/spmv.cpp
  reference/structured.cpp
  reference/triangular.cpp
  reference/vector.cpp)
target_link_libraries(sparse_clients PUBLIC sparse::sparse sparse_files sparse_runtime OpenMP::OpenMP_CXX)
# Only for the operations' type tables and the host target's streams.
target_include_directories(sparse_clients PUBLIC ${PROJECT_SOURCE_DIR}/library/src)

add_library(sparse_bench OBJECT
  bench/baselines/library.cpp
  bench/driver/functions.cpp
  bench/driver/groups.cpp
  bench/driver/inputs.cpp
  bench/driver/job.cpp
  bench/driver/kernels.cpp
  bench/driver/main.cpp
  bench/driver/options.cpp
  bench/driver/pool.cpp
  bench/driver/suite.cpp
  bench/driver/timing.cpp
  bench/driver/wide.cpp
  bench/operations/banded.cpp
  bench/operations/conversion.cpp
  bench/operations/solvers.cpp
  bench/operations/spgemm.cpp
  bench/operations/spgemm_inputs.cpp
  bench/operations/spmm.cpp
  bench/operations/spmv.cpp
  bench/operations/structured.cpp
  bench/operations/vector.cpp
  bench/report/page.cpp
  bench/report/report.cpp
  bench/report/summary.cpp)
target_link_libraries(sparse_bench PUBLIC sparse_clients CLI11::CLI11 nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})

# The baselines load the vendor's library at run time, so they need only its header, and can always run the drop-in.
function(add_bench name vendor)
  set(folder bench/baselines/cusparse)
  add_executable(${name} ${folder}/banded.cpp ${folder}/conversions.cpp ${folder}/products.cpp ${folder}/solvers.cpp
    ${folder}/spgemm.cpp ${folder}/spmm.cpp ${folder}/wrap.cpp)
  target_link_libraries(${name} PRIVATE sparse_bench)
  add_dependencies(${name} sparse_${vendor})
  if(vendor STREQUAL cusparse)
    target_sources(${name} PRIVATE ${folder}/nvidia.cpp ${folder}/spmv_op.cpp)
    target_include_directories(${name} SYSTEM PRIVATE ${SPARSE_CUSPARSE_INCLUDE})
    target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/library/compat)
  else()
    include(${folder}/as_hipsparse.cmake)
    write_cusparse_as_hipsparse(${CMAKE_CURRENT_BINARY_DIR}/as_hipsparse/cusparse.h)
    target_sources(${name} PRIVATE ${folder}/amd.cpp)
    target_include_directories(${name} SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/as_hipsparse)
    target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/library/compat/hipsparse/include)
    target_compile_definitions(${name} PRIVATE
      BASELINE_IS_HIPSPARSE BASELINE_SONAME="$<TARGET_SONAME_FILE_NAME:sparse_hipsparse>")
  endif()
endfunction()

if(TARGET sparse_cusparse)
  add_bench(sparse-bench cusparse)
else()
  add_bench(sparse-bench hipsparse)
endif()
if(SPARSE_TARGET STREQUAL host AND SPARSE_TESTS AND NOT SPARSE_SANITIZE)
  add_bench(sparse-bench-hipsparse hipsparse)  # So that the baselines for AMD are tested with no card.
elseif(SPARSE_TARGET STREQUAL cuda AND TARGET sparse_cusparse)
  add_executable(cusparse-host-time bench/baselines/cusparse/host_time.cpp bench/baselines/cusparse/nvidia.cpp
    bench/baselines/cusparse/wrap.cpp bench/baselines/library.cpp bench/driver/timing.cpp)
  target_include_directories(cusparse-host-time SYSTEM PRIVATE ${SPARSE_CUSPARSE_INCLUDE})
  target_link_libraries(cusparse-host-time PRIVATE sparse_clients ${CMAKE_DL_LIBS})
  set_target_properties(sparse-bench cusparse-host-time PROPERTIES BUILD_RPATH ${CUDAToolkit_LIBRARY_DIR})
endif()

add_executable(sparse-scaling bench/driver/pool.cpp bench/scaling.cpp bench/driver/timing.cpp)
target_link_libraries(sparse-scaling PRIVATE sparse_clients)

# The 2:4 product's baselines are optional.
if(SPARSE_TARGET STREQUAL cuda)
  find_path(SPARSE_CUSPARSELT_INCLUDE cusparseLt.h HINTS ${CUDAToolkit_INCLUDE_DIRS})
  find_library(SPARSE_CUSPARSELT_LIBRARY NAMES cusparseLt libcusparseLt.so.0 HINTS ${CUDAToolkit_LIBRARY_DIR})
endif()
if(SPARSE_CUSPARSELT_INCLUDE AND SPARSE_CUSPARSELT_LIBRARY)
  target_sources(sparse_bench PRIVATE bench/baselines/cusparselt.cpp)
  target_include_directories(sparse_bench SYSTEM PRIVATE ${SPARSE_CUSPARSELT_INCLUDE})
  target_link_libraries(sparse_bench PUBLIC ${SPARSE_CUSPARSELT_LIBRARY})
else()
  target_sources(sparse_bench PRIVATE bench/baselines/no_cusparselt.cpp)
endif()
if(TARGET CUDA::cublasLt AND TARGET sparse_cusparse)
  target_sources(sparse_bench PRIVATE bench/baselines/cublas.cpp)
  target_link_libraries(sparse_bench PUBLIC CUDA::cublasLt)
else()
  target_sources(sparse_bench PRIVATE bench/baselines/no_cublas.cpp)
endif()

add_subdirectory(examples)
foreach(example bicgstab cg)
  add_executable(example-${example} examples/${example}.cpp)
  target_link_libraries(example-${example} PRIVATE sparse_clients)
endforeach()

if(SPARSE_TESTS)
  add_subdirectory(tests)
endif()
