# Stands in for ROCm's hip-lang package, which needs parts of ROCm that unpack-rocm.sh leaves out.
if(NOT TARGET hip-lang::device)
  add_library(hip-lang::device INTERFACE IMPORTED)
  set_target_properties(hip-lang::device PROPERTIES INTERFACE_LINK_LIBRARIES ${CMAKE_CURRENT_LIST_DIR}/../../libamdhip64.so)
endif()
set(_CMAKE_HIP_DEVICE_RUNTIME_TARGET hip-lang::device)
