# The Fortran module. It is installed as source, since each compiler has its own format for a compiled one.
find_package(Python3 3.10 COMPONENTS Interpreter)
if(NOT Python3_FOUND)
  message(WARNING "The Fortran module is not generated: that needs Python 3.10 or later.")
  return()
endif()

set(header_folder ${PROJECT_SOURCE_DIR}/library/include/sparse)
set(module ${CMAKE_CURRENT_BINARY_DIR}/sparse.f90)
file(GLOB headers ${header_folder}/*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS generate.py ${headers})
execute_process(COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/generate.py ${header_folder} ${module}
  COMMAND_ERROR_IS_FATAL ANY)

add_library(sparse_fortran INTERFACE)
add_library(sparse::fortran ALIAS sparse_fortran)
set_target_properties(sparse_fortran PROPERTIES EXPORT_NAME fortran)
target_link_libraries(sparse_fortran INTERFACE sparse)
target_sources(sparse_fortran INTERFACE
  $<BUILD_INTERFACE:${module}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/sparse/sparse.f90>)
install(FILES ${module} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/sparse)
install(TARGETS sparse_fortran EXPORT sparse)
