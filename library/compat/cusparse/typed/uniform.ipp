// The routines that all four uniform types have. It ends that type's definitions.
#include "cusparse/typed/banded.ipp"
#include "cusparse/typed/conversions.ipp"
#include "cusparse/typed/factorizations.ipp"
#include "cusparse/typed/products.ipp"
#include "cusparse/typed/solves.ipp"

#undef TYPED
#undef VALUE
#undef REAL
#undef VALUE_TYPE
