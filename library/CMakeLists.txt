# The platform layer is a library of its own, so that its tests can run kernels on it.
add_library(sparse_platform STATIC src/platform/lifetime.cpp)
if(SPARSE_TARGET STREQUAL host)
  target_sources(sparse_platform PRIVATE
    src/platform/host/algorithms.cpp src/platform/host/runtime.cpp src/platform/host/simulator.cpp)
  target_link_libraries(sparse_platform PRIVATE Boost::context OpenMP::OpenMP_CXX)
else()
  target_sources(sparse_platform PRIVATE
    src/platform/gpu_runtime.cu src/platform/${SPARSE_TARGET}/algorithms.cu src/platform/${SPARSE_TARGET}/device.cu)
endif()
target_include_directories(sparse_platform PUBLIC include src src/platform/${SPARSE_TARGET})
target_link_libraries(sparse_platform PUBLIC sparse_runtime)
sparse_compile_kernels(sparse_platform)

# Every other source is found by its folder, so a new kernel needs no line here.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} src/*.cpp src/*.cu)
list(FILTER sources EXCLUDE REGEX "^src/platform/")
set(warpgroup_sources ${sources})
list(FILTER warpgroup_sources INCLUDE REGEX "warpgroups\\.cu$")
list(REMOVE_ITEM sources ${warpgroup_sources})

add_library(sparse_warpgroups OBJECT ${warpgroup_sources})
set_target_properties(sparse_warpgroups PROPERTIES POSITION_INDEPENDENT_CODE ON ${SPARSE_WARPGROUP_PROPERTIES})
target_link_libraries(sparse_warpgroups PRIVATE sparse_platform)
sparse_compile_kernels(sparse_warpgroups)

add_library(sparse SHARED ${sources})
add_library(sparse::sparse ALIAS sparse)
sparse_compile_kernels(sparse)
target_include_directories(sparse PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(sparse PRIVATE sparse_platform sparse_warpgroups)
target_link_options(sparse PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:--no-undefined)
# The soname's number rises whenever a program built against the last one would misbehave.
set_target_properties(sparse PROPERTIES SOVERSION 1 LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

add_subdirectory(fortran)
if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(compat)
endif()
if(SKBUILD_PROJECT_NAME STREQUAL libsparse)
  add_subdirectory(python)
endif()
