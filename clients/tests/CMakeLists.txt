find_package(GTest REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS
  api/*.cpp banded/*.cpp bench/*.cpp convert/*.cpp core/*.cpp files/*.cpp harness/*.cpp huge/*.cpp incomplete/*.cpp
  plan/*.cpp sddmm/*.cpp spgemm/*.cpp spmm/*.cpp spmv/*.cpp structured/*.cpp triangular/*.cpp vector/*.cpp)
add_executable(sparse-test ${sources})
target_link_libraries(sparse-test PRIVATE sparse_clients GTest::gtest_main nlohmann_json::nlohmann_json)
configure_file(${PROJECT_SOURCE_DIR}/docs/formats.md ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/formats.md COPYONLY)
configure_file(exports.txt ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/exports.txt COPYONLY)
add_library(wrong-spmv MODULE bench/wrong_spmv.c)
target_include_directories(wrong-spmv PRIVATE ${PROJECT_SOURCE_DIR}/library/include)
add_dependencies(sparse-test sparse-bench example-bicgstab example-cg wrong-spmv)

# sparse.hpp is tested in the oldest standard that it supports.
file(GLOB cpp_sources CONFIGURE_DEPENDS cpp/*.cpp)
add_executable(sparse-cpp-test ${cpp_sources})
set_target_properties(sparse-cpp-test PROPERTIES CXX_STANDARD 17)
target_link_libraries(sparse-cpp-test PRIVATE sparse_clients GTest::gtest_main)

add_executable(sparse-platform-test
  platform/layer_kernels.cu
  platform/layer_test.cpp
  ../common/device_$<IF:$<STREQUAL:${SPARSE_TARGET},host>,host,gpu>.cpp)
if(SPARSE_TARGET STREQUAL host)
  target_sources(sparse-platform-test PRIVATE platform/simulator_test.cpp)
endif()
sparse_compile_kernels(sparse-platform-test)
target_include_directories(sparse-platform-test PRIVATE ..)
target_link_libraries(sparse-platform-test PRIVATE sparse_platform sparse::sparse GTest::gtest_main)

# Labels: "gpu" needs one, and "huge" needs tens of gigabytes on it. The host target poses as Hopper. There "wave64" marks
# a second run of the kernels' tests as CDNA, with another order of blocks and threads, and "poses" the other GPUs.
if(NOT SPARSE_TARGET STREQUAL host)
  set(device_label gpu)
endif()

function(add_group name program filter)
  add_test(NAME ${name} COMMAND ${program} --gtest_filter=${filter} --gtest_brief=1)
  set_tests_properties(${name} PROPERTIES LABELS "${ARGN}")
endfunction()

function(add_kernel_group name program filter)
  add_group(${name} ${program} ${filter} ${device_label})
  if(SPARSE_TARGET STREQUAL host)
    add_group(${name}-wave64 ${program} ${filter} wave64)
    set_tests_properties(${name}-wave64 PROPERTIES ENVIRONMENT "SPARSE_HOST_ARCHITECTURE=cdna;SPARSE_HOST_SEED=1")
  endif()
endfunction()

add_kernel_group(platform sparse-platform-test *)
add_kernel_group(spmv-types sparse-test SpmvTypes.*)
add_kernel_group(spmv-kernels sparse-test SpmvKernels.*)
add_kernel_group(spmv sparse-test Spmv*-SpmvTypes.*:SpmvKernels.*:SpmvHuge.*)
add_kernel_group(convert sparse-test Convert*-*Huge.*)
add_kernel_group(vector sparse-test Vector*)
add_kernel_group(banded sparse-test Banded*)
add_kernel_group(spmm sparse-test Spmm*)
add_kernel_group(sddmm sparse-test Sddmm*)
add_kernel_group(structured sparse-test Structured*)
add_kernel_group(spgemm sparse-test Spge*-SpgemmHuge.*)
add_kernel_group(triangular sparse-test Triangular*)
add_kernel_group(incomplete sparse-test Incomplete*)
add_kernel_group(plan sparse-test Plan*)
if(SPARSE_TARGET STREQUAL host)
  foreach(pose ampere ada blackwell rdna)
    add_group(kernels-${pose} sparse-test
      Plan*:Info*:SpmvKernels.*:SpmmKernel.*:SddmmKernels.*:SpgemmForcedKernels.*:BandedKernels.*:*StructuredKernels.*/f16
      poses)
    set_tests_properties(kernels-${pose} PROPERTIES ENVIRONMENT SPARSE_HOST_ARCHITECTURE=${pose})
  endforeach()
endif()
add_group(cpp sparse-cpp-test * ${device_label})
add_group(soak sparse-test ApiSoak.* ${device_label})
set_tests_properties(soak PROPERTIES RUN_SERIAL ON)
add_group(bench sparse-test Bench*.* ${device_label})
add_group(core-and-files sparse-test
  -Plan*:Spmv*:Convert*:Vector*:Banded*:Spmm*:Sddmm*:Structured*:Spge*:Triangular*:Incomplete*:*Huge.*:ApiSoak.*:Bench*.*
  ${device_label})
if(device_label)
  add_group(huge sparse-test *Huge.* gpu huge)
  set_tests_properties(huge PROPERTIES RUN_SERIAL ON)
else()
  add_group(huge-rehearsal sparse-test *Huge.*)
  add_test(NAME scaling COMMAND sparse-scaling)
endif()

add_test(NAME exports
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/exports_test.sh $<TARGET_FILE:sparse> ${PROJECT_SOURCE_DIR}/library/include/sparse)
add_subdirectory(compat)
add_subdirectory(scripts)
