if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  set(CMAKE_CUDA_ARCHITECTURES 80-real 90 CACHE STRING "The NVIDIA architectures to compile for")
endif()
enable_language(CUDA)
find_package(CUDAToolkit 12.3 REQUIRED)

set(SPARSE_KERNEL_LANGUAGE CUDA)
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)  # CMake knows this flag only from 3.25.2.
set(CMAKE_CUDA_STANDARD 20)
add_compile_options(
  "$<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda;--expt-relaxed-constexpr;-Xcompiler=-Wall,-Wextra;-Xfatbin=-compress-all>")
target_link_libraries(sparse_runtime INTERFACE CUDA::cudart_static)
