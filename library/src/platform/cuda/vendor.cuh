#pragma once

#include <cuda_runtime.h>

#define VENDOR(name) cuda##name
