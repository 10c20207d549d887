/* Device memory for the Fortran example. */
#include "support.h"

void* example_to_device(const void* host, size_t bytes) { return to_device(host, bytes); }
void example_to_host(void* host, const void* device, size_t bytes) { to_host(host, device, bytes); }
void example_free(void* device) { cudaFree(device); }
