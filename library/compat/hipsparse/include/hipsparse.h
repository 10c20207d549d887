/* The name that programs older than ROCm 5.2 include. */
#include "hipsparse/hipsparse.h"
