add_executable(hipsparse-test hipsparse/generic_test.c)
target_include_directories(hipsparse-test PRIVATE ../..)
target_link_libraries(hipsparse-test PRIVATE sparse::hipsparse sparse::sparse sparse_runtime m)
target_compile_definitions(hipsparse-test PRIVATE EXAMPLE_$<UPPER_CASE:${SPARSE_TARGET}>)
add_test(NAME hipsparse COMMAND hipsparse-test)
set_tests_properties(hipsparse PROPERTIES LABELS "${device_label}")
add_executable(hipsparse-legacy-test hipsparse/legacy_test.cpp)
target_link_libraries(hipsparse-legacy-test PRIVATE sparse::hipsparse sparse_clients GTest::gtest_main)
add_group(hipsparse-legacy hipsparse-legacy-test * ${device_label})
add_test(NAME hipsparse-exports COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/exports_test.sh $<TARGET_FILE:sparse_hipsparse>
  ${PROJECT_SOURCE_DIR}/library/compat/hipsparse/include/hipsparse/hipsparse.h)
# ROCm 7 gives a sparse matrix's descriptor a type, where ours is still void.
if(SPARSE_HIP_MAJOR EQUAL 6 AND EXISTS ${SPARSE_HIP_INCLUDE}/hipsparse/hipsparse.h)
  add_test(NAME hipsparse-upstream COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/hipsparse/upstream_test.sh
    $<TARGET_FILE:sparse_hipsparse> ${PROJECT_SOURCE_DIR}/library/compat/hipsparse/include ${SPARSE_HIP_INCLUDE})
endif()

if(NOT TARGET sparse::cusparse)
  return()
endif()
file(GLOB sources CONFIGURE_DEPENDS *.cpp sequences/*.cpp)
add_executable(cusparse-test ${sources} ../../common/device_$<IF:$<STREQUAL:${SPARSE_TARGET},host>,host,gpu>.cpp)
target_include_directories(cusparse-test PRIVATE ../.. ${PROJECT_SOURCE_DIR}/library/src ${PROJECT_SOURCE_DIR}/library/compat)
target_link_libraries(cusparse-test PRIVATE sparse::cusparse sparse::sparse sparse_runtime GTest::gtest_main ${CMAKE_DL_LIBS})
add_group(cusparse cusparse-test * ${device_label})
set_tests_properties(cusparse PROPERTIES ENVIRONMENT_MODIFICATION LD_LIBRARY_PATH=path_list_prepend:$<TARGET_FILE_DIR:sparse_cusparse>)
add_test(NAME cusparse-exports COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/exports_test.sh $<TARGET_FILE:sparse_cusparse>
  ${SPARSE_CUSPARSE_INCLUDE}/cusparse.h libcusparse.so.12 ${PROJECT_SOURCE_DIR}/library/compat/cusparse/recent/api.hpp)

if(SPARSE_TARGET STREQUAL cuda)
  # The same program on the real library shows that the tests ask nothing that it does not do.
  add_group(cusparse-real cusparse-test * gpu)
  set_tests_properties(cusparse-real PROPERTIES
    ENVIRONMENT "LD_PRELOAD=${CUDA_cusparse_LIBRARY};SPARSE_TEST_REAL_CUSPARSE=1")
  add_test(NAME python-clients COMMAND python3 -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/python)
  set_tests_properties(python-clients PROPERTIES LABELS "gpu;python"
    ENVIRONMENT "LD_PRELOAD=$<TARGET_FILE:sparse_cusparse>;SPARSE_LOG=1;PYTHONDONTWRITEBYTECODE=1")
endif()
