// Undefines the macros of each_type.ipp, ready for the next type.
#undef TYPED
#undef VALUE
#undef REAL
#undef VALUE_TYPE
#undef IS_COMPLEX
