# The Python package's extension module, and the libraries that its wheel carries. pyproject.toml drives this.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_native NB_SUPPRESS_WARNINGS src/module.cpp src/operand.cpp src/handle.cpp)
set_target_properties(nanobind-static PROPERTIES COMPILE_OPTIONS -w)
target_link_libraries(_native PRIVATE sparse)
target_compile_definitions(_native PRIVATE SPARSE_TARGET="${SPARSE_TARGET}")
set_target_properties(_native PROPERTIES INSTALL_RPATH $ORIGIN/lib)

install(TARGETS _native LIBRARY DESTINATION libsparse COMPONENT python)
install(TARGETS sparse LIBRARY DESTINATION libsparse/lib COMPONENT python NAMELINK_SKIP)

set(drop_in sparse_cusparse)
if(SPARSE_TARGET STREQUAL hip)
  set(drop_in sparse_hipsparse)
endif()
if(TARGET ${drop_in})
  install(TARGETS ${drop_in} LIBRARY DESTINATION libsparse/lib/compat COMPONENT python NAMELINK_SKIP)
endif()
