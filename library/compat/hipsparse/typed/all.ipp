// The routines that only hipSPARSE has.
#include "hipsparse/typed/conversions.ipp"
#include "hipsparse/typed/products.ipp"
#include "hipsparse/typed/solves.ipp"
#include "hipsparse/typed/vectors.ipp"
