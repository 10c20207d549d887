// Includes the file that ROUTINES names once for each of S, D, C and Z, with these macros:
//
//   TYPED(name)   the variant's name, such as cusparseSname
//   VALUE, REAL   the C types of a value and of its real part
//   VALUE_TYPE    that type as libsparse names it
//   IS_COMPLEX    0 or 1

#define TYPED(name) API(S##name)
#define VALUE float
#define REAL float
#define VALUE_TYPE SPARSE_F32
#define IS_COMPLEX 0
#include ROUTINES
#include "translate/legacy/end_type.ipp"

#define TYPED(name) API(D##name)
#define VALUE double
#define REAL double
#define VALUE_TYPE SPARSE_F64
#define IS_COMPLEX 0
#include ROUTINES
#include "translate/legacy/end_type.ipp"

#define TYPED(name) API(C##name)
#define VALUE Complex
#define REAL float
#define VALUE_TYPE SPARSE_C32
#define IS_COMPLEX 1
#include ROUTINES
#include "translate/legacy/end_type.ipp"

#define TYPED(name) API(Z##name)
#define VALUE DoubleComplex
#define REAL double
#define VALUE_TYPE SPARSE_C64
#define IS_COMPLEX 1
#include ROUTINES
#include "translate/legacy/end_type.ipp"
