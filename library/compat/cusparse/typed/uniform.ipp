// The routines that exist for all of S, D, C and Z. It undefines the macros, ready for the next type.
#include "cusparse/typed/banded.ipp"
#include "cusparse/typed/conversions.ipp"
#include "cusparse/typed/factorizations.ipp"
#include "cusparse/typed/products.ipp"
#include "cusparse/typed/solves.ipp"

#undef TYPED
#undef VALUE
#undef REAL
#undef VALUE_TYPE
