#pragma once

#include <hip/hip_runtime.h>

#define VENDOR(name) hip##name
