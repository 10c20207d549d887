# Writes a cusparse.h that gives hipSPARSE's declarations cuSPARSE's names, so that one set of baselines serves both.
function(write_cusparse_as_hipsparse path)
  file(GLOB_RECURSE headers ${PROJECT_SOURCE_DIR}/library/compat/hipsparse/include/*.h)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
  set(names hipsparseContext hipsparseMatDescr)
  foreach(header ${headers})
    file(READ ${header} text)
    string(REGEX MATCHALL "hipsparse[A-Z][A-Za-z0-9_]*|HIPSPARSE_[A-Z0-9_]+|HIP_[RC]_[A-Z0-9]+" found "${text}")
    list(APPEND names ${found})
  endforeach()
  list(REMOVE_DUPLICATES names)
  set(defines)
  foreach(name ${names})
    string(REGEX REPLACE "^hip" "cu" alias ${name})
    string(REGEX REPLACE "^HIPSPARSE" "CUSPARSE" alias ${alias})
    string(REGEX REPLACE "^HIP_" "CUDA_" alias ${alias})
    string(REPLACE DETERMINISTIC DETERMINITIC alias ${alias})
    string(APPEND defines "#define ${alias} ${name}\n")
  endforeach()
  file(CONFIGURE OUTPUT ${path} @ONLY CONTENT [[
#define HIPSPARSE_OBJECT(name) struct name
#include <hipsparse/hipsparse.h>
#define cudaDataType hipDataType
#define cudaStream_t hipStream_t
@defines@]])
endfunction()
