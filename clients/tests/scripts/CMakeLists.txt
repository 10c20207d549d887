# The scripts are the same on every target.
if(NOT SPARSE_TARGET STREQUAL host OR SPARSE_SANITIZE)
  return()
endif()
add_library(stand-in MODULE stand_in.c)
set_target_properties(stand-in PROPERTIES C_VISIBILITY_PRESET default NO_SONAME ON)
target_link_options(stand-in PRIVATE LINKER:-soname,libcuda.so.1)
add_test(NAME scripts COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run.sh)
set_tests_properties(scripts PROPERTIES ENVIRONMENT STAND_IN=$<TARGET_FILE:stand-in>)
