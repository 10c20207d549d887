// The routines that both vendors have.
#include "translate/legacy/typed/banded.ipp"
#include "translate/legacy/typed/conversions.ipp"
#include "translate/legacy/typed/factorizations.ipp"
#include "translate/legacy/typed/products.ipp"
#include "translate/legacy/typed/solves.ipp"
#if !IS_COMPLEX
#include "translate/legacy/typed/pruning.ipp"
#endif
