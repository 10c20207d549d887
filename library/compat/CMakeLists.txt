# cuSPARSE's and hipSPARSE's APIs, implemented on libsparse. They go in lib/compat, so that no program loads them by accident.

function(sparse_add_compat vendor)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS translate/*.cpp ${vendor}/*.cpp)
  add_library(sparse_${vendor} SHARED ${sources})
  add_library(sparse::${vendor} ALIAS sparse_${vendor})
  target_include_directories(sparse_${vendor} PRIVATE . ${vendor})
  target_link_libraries(sparse_${vendor} PRIVATE sparse sparse_platform)
  # Calls from one entry to another must stay in this library, whatever else is loaded.
  target_link_options(sparse_${vendor} PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/${vendor}/exports.map LINKER:-Bsymbolic LINKER:--no-undefined)
  set_target_properties(sparse_${vendor} PROPERTIES
    OUTPUT_NAME ${vendor} LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/compat
    INSTALL_RPATH $ORIGIN/.. BUILD_WITH_INSTALL_RPATH ON)
  install(TARGETS sparse_${vendor} LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/compat)
endfunction()

sparse_add_compat(hipsparse)
# The soname is that of the hipSPARSE which goes with the HIP runtime: 1 in ROCm 6, and 4 in ROCm 7 or with no HIP.
set_target_properties(sparse_hipsparse PROPERTIES SOVERSION 4)
if(SPARSE_TARGET STREQUAL hip AND SPARSE_HIP_MAJOR LESS 7)
  set_target_properties(sparse_hipsparse PROPERTIES SOVERSION 1)
endif()
target_include_directories(sparse_hipsparse PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/hipsparse/include>)
install(DIRECTORY hipsparse/include/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/compat)

# Any header from cuSPARSE 12.5 on serves: cusparse/recent declares what the older ones lack.
find_path(SPARSE_CUSPARSE_INCLUDE cusparse.h HINTS ${CUDAToolkit_INCLUDE_DIRS} ENV CUDA_PATH /usr/local/cuda PATH_SUFFIXES include)
if(SPARSE_CUSPARSE_INCLUDE AND NOT SPARSE_TARGET STREQUAL hip)
  file(STRINGS ${SPARSE_CUSPARSE_INCLUDE}/cusparse.h version_lines REGEX "define CUSPARSE_VER_M(AJ|IN)OR")
  string(REGEX MATCHALL "[0-9]+" version "${version_lines}")
  list(JOIN version "." version)
  if(version VERSION_GREATER_EQUAL 12.5 AND version VERSION_LESS 13)
    sparse_add_compat(cusparse)
    target_include_directories(sparse_cusparse SYSTEM PUBLIC ${SPARSE_CUSPARSE_INCLUDE})
    set_target_properties(sparse_cusparse PROPERTIES SOVERSION 12)
  else()
    message(WARNING "The cuSPARSE drop-in is not built: it needs the header of cuSPARSE 12.5 to 12.x, not ${version}.")
  endif()
endif()
