/* The routines that have a variant for each type of value. legacy.h includes this once for each, and so it has no
 * guard. */

/* Sparse vectors */

hipsparseStatus_t HIPSPARSE_TYPED(axpyi)(hipsparseHandle_t handle, int nnz, const HIPSPARSE_T* alpha,
                                         const HIPSPARSE_T* values, const int* indices, HIPSPARSE_T* y,
                                         hipsparseIndexBase_t base);
hipsparseStatus_t HIPSPARSE_TYPED(doti)(hipsparseHandle_t handle, int nnz, const HIPSPARSE_T* values,
                                        const int* indices, const HIPSPARSE_T* y, HIPSPARSE_T* result,
                                        hipsparseIndexBase_t base);
hipsparseStatus_t HIPSPARSE_TYPED(gthr)(hipsparseHandle_t handle, int nnz, const HIPSPARSE_T* y, HIPSPARSE_T* values,
                                        const int* indices, hipsparseIndexBase_t base);
hipsparseStatus_t HIPSPARSE_TYPED(gthrz)(hipsparseHandle_t handle, int nnz, HIPSPARSE_T* y, HIPSPARSE_T* values,
                                         const int* indices, hipsparseIndexBase_t base);
hipsparseStatus_t HIPSPARSE_TYPED(sctr)(hipsparseHandle_t handle, int nnz, const HIPSPARSE_T* values,
                                        const int* indices, HIPSPARSE_T* y, hipsparseIndexBase_t base);
#if HIPSPARSE_IS_COMPLEX
hipsparseStatus_t HIPSPARSE_TYPED(dotci)(hipsparseHandle_t handle, int nnz, const HIPSPARSE_T* values,
                                         const int* indices, const HIPSPARSE_T* y, HIPSPARSE_T* result,
                                         hipsparseIndexBase_t base);
#else
hipsparseStatus_t HIPSPARSE_TYPED(roti)(hipsparseHandle_t handle, int nnz, HIPSPARSE_T* values, const int* indices,
                                        HIPSPARSE_T* y, const HIPSPARSE_T* c, const HIPSPARSE_T* s,
                                        hipsparseIndexBase_t base);
#endif

/* Products and sums */

hipsparseStatus_t HIPSPARSE_TYPED(gemvi_bufferSize)(hipsparseHandle_t handle, hipsparseOperation_t op, int m, int n,
                                                    int nnz, int* bytes);
hipsparseStatus_t HIPSPARSE_TYPED(gemvi)(hipsparseHandle_t handle, hipsparseOperation_t op, int m, int n,
                                         const HIPSPARSE_T* alpha, const HIPSPARSE_T* a, int lda, int nnz,
                                         const HIPSPARSE_T* values, const int* indices, const HIPSPARSE_T* beta,
                                         HIPSPARSE_T* y, hipsparseIndexBase_t base, void* buffer);
hipsparseStatus_t HIPSPARSE_TYPED(bsrmv)(hipsparseHandle_t handle, hipsparseDirection_t direction,
                                         hipsparseOperation_t op, int mb, int nb, int blocks, const HIPSPARSE_T* alpha,
                                         hipsparseMatDescr_t descriptor, const HIPSPARSE_T* values, const int* offsets,
                                         const int* columns, int side, const HIPSPARSE_T* x, const HIPSPARSE_T* beta,
                                         HIPSPARSE_T* y);
hipsparseStatus_t HIPSPARSE_TYPED(bsrxmv)(hipsparseHandle_t handle, hipsparseDirection_t direction,
                                          hipsparseOperation_t op, int mask_size, int mb, int nb, int blocks,
                                          const HIPSPARSE_T* alpha, hipsparseMatDescr_t descriptor,
                                          const HIPSPARSE_T* values, const int* mask, const int* offsets,
                                          const int* ends, const int* columns, int side, const HIPSPARSE_T* x,
                                          const HIPSPARSE_T* beta, HIPSPARSE_T* y);
hipsparseStatus_t HIPSPARSE_TYPED(bsrmm)(hipsparseHandle_t handle, hipsparseDirection_t direction,
                                         hipsparseOperation_t op_a, hipsparseOperation_t op_b, int mb, int n, int kb,
                                         int blocks, const HIPSPARSE_T* alpha, hipsparseMatDescr_t descriptor,
                                         const HIPSPARSE_T* values, const int* offsets, const int* columns, int side,
                                         const HIPSPARSE_T* b, int ldb, const HIPSPARSE_T* beta, HIPSPARSE_T* c,
                                         int ldc);
hipsparseStatus_t HIPSPARSE_TYPED(csrgeam2_bufferSizeExt)(hipsparseHandle_t handle, int m, int, const HIPSPARSE_T*,
                                                          hipsparseMatDescr_t, int nnz_a, const HIPSPARSE_T*,
                                                          const int*, const int*, const HIPSPARSE_T*,
                                                          hipsparseMatDescr_t, int nnz_b, const HIPSPARSE_T*,
                                                          const int*, const int*, hipsparseMatDescr_t,
                                                          const HIPSPARSE_T*, const int*, const int*, size_t* bytes);
hipsparseStatus_t HIPSPARSE_TYPED(csrgeam2)(hipsparseHandle_t handle, int m, int n, const HIPSPARSE_T* alpha,
                                            hipsparseMatDescr_t of_a, int nnz_a, const HIPSPARSE_T* values_a,
                                            const int* offsets_a, const int* columns_a, const HIPSPARSE_T* beta,
                                            hipsparseMatDescr_t of_b, int nnz_b, const HIPSPARSE_T* values_b,
                                            const int* offsets_b, const int* columns_b, hipsparseMatDescr_t of_c,
                                            HIPSPARSE_T* values_c, int* offsets_c, int* columns_c, void* buffer);
hipsparseStatus_t HIPSPARSE_TYPED(csrmv)(hipsparseHandle_t handle, hipsparseOperation_t op, int m, int n, int nnz,
                                         const HIPSPARSE_T* alpha, hipsparseMatDescr_t descriptor,
                                         const HIPSPARSE_T* values, const int* offsets, const int* columns,
                                         const HIPSPARSE_T* x, const HIPSPARSE_T* beta, HIPSPARSE_T* y);
hipsparseStatus_t HIPSPARSE_TYPED(hybmv)(hipsparseHandle_t handle, hipsparseOperation_t op, const HIPSPARSE_T* alpha,
                                         hipsparseMatDescr_t descriptor, hipsparseHybMat_t a, const HIPSPARSE_T* x,
                                         const HIPSPARSE_T* beta, HIPSPARSE_T* y);
hipsparseStatus_t HIPSPARSE_TYPED(csrmm2)(hipsparseHandle_t handle, hipsparseOperation_t op_a,
                                          hipsparseOperation_t op_b, int m, int n, int k, int nnz,
                                          const HIPSPARSE_T* alpha, hipsparseMatDescr_t descriptor,
                                          const HIPSPARSE_T* values, const int* offsets, const int* columns,
                                          const HIPSPARSE_T* b, int ldb, const HIPSPARSE_T* beta, HIPSPARSE_T* c,
                                          int ldc);
hipsparseStatus_t HIPSPARSE_TYPED(csrmm)(hipsparseHandle_t handle, hipsparseOperation_t op, int m, int n, int k,
                                         int nnz, const HIPSPARSE_T* alpha, hipsparseMatDescr_t descriptor,
                                         const HIPSPARSE_T* values, const int* offsets, const int* columns,
                                         const HIPSPARSE_T* b, int ldb, const HIPSPARSE_T* beta, HIPSPARSE_T* c,
                                         int ldc);
hipsparseStatus_t HIPSPARSE_TYPED(gemmi)(hipsparseHandle_t handle, int m, int n, int k, int nnz,
                                         const HIPSPARSE_T* alpha, const HIPSPARSE_T* a, int lda,
                                         const HIPSPARSE_T* values, const int* offsets, const int* rows,
                                         const HIPSPARSE_T* beta, HIPSPARSE_T* c, int ldc);
hipsparseStatus_t HIPSPARSE_TYPED(csrgeam)(hipsparseHandle_t handle, int m, int n, const HIPSPARSE_T* alpha,
                                           hipsparseMatDescr_t of_a, int nnz_a, const HIPSPARSE_T* values_a,
                                           const int* offsets_a, const int* columns_a, const HIPSPARSE_T* beta,
                                           hipsparseMatDescr_t of_b, int nnz_b, const HIPSPARSE_T* values_b,
                                           const int* offsets_b, const int* columns_b, hipsparseMatDescr_t of_c,
                                           HIPSPARSE_T* values_c, int* offsets_c, int* columns_c);
hipsparseStatus_t HIPSPARSE_TYPED(csrgemm)(hipsparseHandle_t handle, hipsparseOperation_t op_a,
                                           hipsparseOperation_t op_b, int m, int n, int k, hipsparseMatDescr_t of_a,
                                           int nnz_a, const HIPSPARSE_T* values_a, const int* offsets_a,
                                           const int* columns_a, hipsparseMatDescr_t of_b, int nnz_b,
                                           const HIPSPARSE_T* values_b, const int* offsets_b, const int* columns_b,
                                           hipsparseMatDescr_t of_c, HIPSPARSE_T* values_c, const int* offsets_c,
                                           int* columns_c);
hipsparseStatus_t HIPSPARSE_TYPED(csrgemm2_bufferSizeExt)(hipsparseHandle_t, int, int, int, const HIPSPARSE_T* alpha,
                                                          hipsparseMatDescr_t, int, const int*, const int*,
                                                          hipsparseMatDescr_t, int, const int*, const int*,
                                                          const HIPSPARSE_T* beta, hipsparseMatDescr_t, int, const int*,
                                                          const int*, csrgemm2Info_t info, size_t* bytes);
hipsparseStatus_t HIPSPARSE_TYPED(csrgemm2)(hipsparseHandle_t handle, int m, int n, int k, const HIPSPARSE_T* alpha,
                                            hipsparseMatDescr_t of_a, int nnz_a, const HIPSPARSE_T* values_a,
                                            const int* offsets_a, const int* columns_a, hipsparseMatDescr_t of_b,
                                            int nnz_b, const HIPSPARSE_T* values_b, const int* offsets_b,
                                            const int* columns_b, const HIPSPARSE_T* beta, hipsparseMatDescr_t of_d,
                                            int nnz_d, const HIPSPARSE_T* values_d, const int* offsets_d,
                                            const int* columns_d, hipsparseMatDescr_t of_c, HIPSPARSE_T* values_c,
                                            const int* offsets_c, int* columns_c, csrgemm2Info_t, void*);

/* Triangular solves, factorisations and colouring */

hipsparseStatus_t HIPSPARSE_TYPED(bsrsv2_bufferSize)(hipsparseHandle_t, hipsparseDirection_t, hipsparseOperation_t, int,
                                                     int, hipsparseMatDescr_t, HIPSPARSE_T*, const int*, const int*,
                                                     int, bsrsv2Info_t, int* bytes);
hipsparseStatus_t HIPSPARSE_TYPED(bsrsv2_analysis)(hipsparseHandle_t handle, hipsparseDirection_t direction,
                                                   hipsparseOperation_t op, int mb, int blocks,
                                                   hipsparseMatDescr_t descriptor, const HIPSPARSE_T* values,
                                                   const int* offsets, const int* columns, int side, bsrsv2Info_t info,
                                                   hipsparseSolvePolicy_t, void*);
hipsparseStatus_t HIPSPARSE_TYPED(bsrsv2_solve)(hipsparseHandle_t handle, hipsparseDirection_t direction,
                                                hipsparseOperation_t op, int mb, int blocks, const HIPSPARSE_T* alpha,
                                                hipsparseMatDescr_t descriptor, const HIPSPARSE_T* values,
                                                const int* offsets, const int* columns, int side, bsrsv2Info_t info,
                                                const HIPSPARSE_T* b, HIPSPARSE_T* x, hipsparseSolvePolicy_t, void*);
hipsparseStatus_t HIPSPARSE_TYPED(bsrsm2_bufferSize)(hipsparseHandle_t, hipsparseDirection_t, hipsparseOperation_t,
                                                     hipsparseOperation_t, int, int, int, hipsparseMatDescr_t,
                                                     HIPSPARSE_T*, const int*, const int*, int, bsrsm2Info_t,
                                                     int* bytes);
hipsparseStatus_t HIPSPARSE_TYPED(bsrsm2_analysis)(hipsparseHandle_t handle, hipsparseDirection_t direction,
                                                   hipsparseOperation_t op, hipsparseOperation_t, int mb, int,
                                                   int blocks, hipsparseMatDescr_t descriptor,
                                                   const HIPSPARSE_T* values, const int* offsets, const int* columns,
                                                   int side, bsrsm2Info_t info, hipsparseSolvePolicy_t, void*);
hipsparseStatus_t HIPSPARSE_TYPED(bsrsm2_solve)(hipsparseHandle_t handle, hipsparseDirection_t direction,
                                                hipsparseOperation_t op, hipsparseOperation_t dense_op, int mb, int n,
                                                int blocks, const HIPSPARSE_T* alpha, hipsparseMatDescr_t descriptor,
                                                const HIPSPARSE_T* values, const int* offsets, const int* columns,
                                                int side, bsrsm2Info_t info, const HIPSPARSE_T* b, int ldb,
                                                HIPSPARSE_T* x, int ldx, hipsparseSolvePolicy_t, void*);
hipsparseStatus_t HIPSPARSE_TYPED(csrsv2_bufferSize)(hipsparseHandle_t, hipsparseOperation_t, int, int,
                                                     hipsparseMatDescr_t, HIPSPARSE_T*, const int*, const int*,
                                                     csrsv2Info_t, int* bytes);
hipsparseStatus_t HIPSPARSE_TYPED(csrsv2_bufferSizeExt)(hipsparseHandle_t, hipsparseOperation_t, int, int,
                                                        hipsparseMatDescr_t, HIPSPARSE_T*, const int*, const int*,
                                                        csrsv2Info_t, size_t* bytes);
hipsparseStatus_t HIPSPARSE_TYPED(csrsv2_analysis)(hipsparseHandle_t handle, hipsparseOperation_t op, int m, int nnz,
                                                   hipsparseMatDescr_t descriptor, const HIPSPARSE_T* values,
                                                   const int* offsets, const int* columns, csrsv2Info_t info,
                                                   hipsparseSolvePolicy_t, void*);
hipsparseStatus_t HIPSPARSE_TYPED(csrsv2_solve)(hipsparseHandle_t handle, hipsparseOperation_t op, int m, int nnz,
                                                const HIPSPARSE_T* alpha, hipsparseMatDescr_t descriptor,
                                                const HIPSPARSE_T* values, const int* offsets, const int* columns,
                                                csrsv2Info_t info, const HIPSPARSE_T* b, HIPSPARSE_T* x,
                                                hipsparseSolvePolicy_t, void*);
hipsparseStatus_t HIPSPARSE_TYPED(csrsm2_bufferSizeExt)(hipsparseHandle_t, int, hipsparseOperation_t,
                                                        hipsparseOperation_t, int, int, int, const HIPSPARSE_T*,
                                                        hipsparseMatDescr_t, const HIPSPARSE_T*, const int*, const int*,
                                                        const HIPSPARSE_T*, int, csrsm2Info_t, hipsparseSolvePolicy_t,
                                                        size_t* bytes);
hipsparseStatus_t HIPSPARSE_TYPED(csrsm2_analysis)(hipsparseHandle_t handle, int, hipsparseOperation_t op,
                                                   hipsparseOperation_t, int m, int, int nnz, const HIPSPARSE_T*,
                                                   hipsparseMatDescr_t descriptor, const HIPSPARSE_T* values,
                                                   const int* offsets, const int* columns, const HIPSPARSE_T*, int,
                                                   csrsm2Info_t info, hipsparseSolvePolicy_t, void*);
hipsparseStatus_t HIPSPARSE_TYPED(csrsm2_solve)(hipsparseHandle_t handle, int, hipsparseOperation_t op,
                                                hipsparseOperation_t dense_op, int m, int n, int nnz,
                                                const HIPSPARSE_T* alpha, hipsparseMatDescr_t descriptor,
                                                const HIPSPARSE_T* values, const int* offsets, const int* columns,
                                                HIPSPARSE_T* b, int ldb, csrsm2Info_t info, hipsparseSolvePolicy_t,
                                                void*);
hipsparseStatus_t HIPSPARSE_TYPED(bsrsv2_bufferSizeExt)(hipsparseHandle_t, hipsparseDirection_t, hipsparseOperation_t,
                                                        int, int, hipsparseMatDescr_t, HIPSPARSE_T*, const int*,
                                                        const int*, int, bsrsv2Info_t, size_t* bytes);
hipsparseStatus_t HIPSPARSE_TYPED(csrilu02_bufferSizeExt)(hipsparseHandle_t, int, int, hipsparseMatDescr_t,
                                                          HIPSPARSE_T*, const int*, const int*, csrilu02Info_t,
                                                          size_t* bytes);
hipsparseStatus_t HIPSPARSE_TYPED(csric02_bufferSizeExt)(hipsparseHandle_t, int, int, hipsparseMatDescr_t, HIPSPARSE_T*,
                                                         const int*, const int*, csric02Info_t, size_t* bytes);
hipsparseStatus_t HIPSPARSE_TYPED(csrilu02_bufferSize)(hipsparseHandle_t, int, int, hipsparseMatDescr_t, HIPSPARSE_T*,
                                                       const int*, const int*, csrilu02Info_t, int* bytes);
hipsparseStatus_t HIPSPARSE_TYPED(csrilu02_numericBoost)(hipsparseHandle_t handle, csrilu02Info_t info, int on,
                                                         double* tolerance, HIPSPARSE_T* value);
hipsparseStatus_t HIPSPARSE_TYPED(csrilu02_analysis)(hipsparseHandle_t handle, int m, int nnz,
                                                     hipsparseMatDescr_t descriptor, const HIPSPARSE_T* values,
                                                     const int* offsets, const int* columns, csrilu02Info_t info,
                                                     hipsparseSolvePolicy_t, void*);
hipsparseStatus_t HIPSPARSE_TYPED(csrilu02)(hipsparseHandle_t handle, int m, int nnz, hipsparseMatDescr_t descriptor,
                                            HIPSPARSE_T* values, const int* offsets, const int* columns,
                                            csrilu02Info_t info, hipsparseSolvePolicy_t, void*);
hipsparseStatus_t HIPSPARSE_TYPED(bsrilu02_bufferSize)(hipsparseHandle_t, hipsparseDirection_t, int, int,
                                                       hipsparseMatDescr_t, HIPSPARSE_T*, const int*, const int*, int,
                                                       bsrilu02Info_t, int* bytes);
hipsparseStatus_t HIPSPARSE_TYPED(bsrilu02_numericBoost)(hipsparseHandle_t handle, bsrilu02Info_t info, int on,
                                                         double* tolerance, HIPSPARSE_T* value);
hipsparseStatus_t HIPSPARSE_TYPED(bsrilu02_analysis)(hipsparseHandle_t handle, hipsparseDirection_t direction, int mb,
                                                     int blocks, hipsparseMatDescr_t descriptor, HIPSPARSE_T* values,
                                                     const int* offsets, const int* columns, int side,
                                                     bsrilu02Info_t info, hipsparseSolvePolicy_t, void*);
hipsparseStatus_t HIPSPARSE_TYPED(bsrilu02)(hipsparseHandle_t handle, hipsparseDirection_t direction, int mb,
                                            int blocks, hipsparseMatDescr_t descriptor, HIPSPARSE_T* values,
                                            const int* offsets, const int* columns, int side, bsrilu02Info_t info,
                                            hipsparseSolvePolicy_t, void*);
hipsparseStatus_t HIPSPARSE_TYPED(csric02_bufferSize)(hipsparseHandle_t, int, int, hipsparseMatDescr_t, HIPSPARSE_T*,
                                                      const int*, const int*, csric02Info_t, int* bytes);
hipsparseStatus_t HIPSPARSE_TYPED(csric02_analysis)(hipsparseHandle_t handle, int m, int nnz,
                                                    hipsparseMatDescr_t descriptor, const HIPSPARSE_T* values,
                                                    const int* offsets, const int* columns, csric02Info_t info,
                                                    hipsparseSolvePolicy_t, void*);
hipsparseStatus_t HIPSPARSE_TYPED(csric02)(hipsparseHandle_t handle, int m, int nnz, hipsparseMatDescr_t descriptor,
                                           HIPSPARSE_T* values, const int* offsets, const int* columns,
                                           csric02Info_t info, hipsparseSolvePolicy_t, void*);
hipsparseStatus_t HIPSPARSE_TYPED(bsric02_bufferSize)(hipsparseHandle_t, hipsparseDirection_t, int, int,
                                                      hipsparseMatDescr_t, HIPSPARSE_T*, const int*, const int*, int,
                                                      bsric02Info_t, int* bytes);
hipsparseStatus_t HIPSPARSE_TYPED(bsric02_analysis)(hipsparseHandle_t handle, hipsparseDirection_t direction, int mb,
                                                    int blocks, hipsparseMatDescr_t descriptor,
                                                    const HIPSPARSE_T* values, const int* offsets, const int* columns,
                                                    int side, bsric02Info_t info, hipsparseSolvePolicy_t, void*);
hipsparseStatus_t HIPSPARSE_TYPED(bsric02)(hipsparseHandle_t handle, hipsparseDirection_t direction, int mb, int blocks,
                                           hipsparseMatDescr_t descriptor, HIPSPARSE_T* values, const int* offsets,
                                           const int* columns, int side, bsric02Info_t info, hipsparseSolvePolicy_t,
                                           void*);
hipsparseStatus_t HIPSPARSE_TYPED(csrcolor)(hipsparseHandle_t handle, int m, int nnz, hipsparseMatDescr_t descriptor,
                                            const HIPSPARSE_T* values, const int* offsets, const int* columns,
                                            const HIPSPARSE_R*, int* count, int* colors, int* order,
                                            hipsparseColorInfo_t);

/* Banded systems */

hipsparseStatus_t HIPSPARSE_TYPED(gtsv2_bufferSizeExt)(hipsparseHandle_t handle, int m, int n, const HIPSPARSE_T*,
                                                       const HIPSPARSE_T*, const HIPSPARSE_T*, const HIPSPARSE_T*,
                                                       int ld, size_t* bytes);
hipsparseStatus_t HIPSPARSE_TYPED(gtsv2)(hipsparseHandle_t handle, int m, int n, const HIPSPARSE_T* lower,
                                         const HIPSPARSE_T* diagonal, const HIPSPARSE_T* upper, HIPSPARSE_T* x, int ld,
                                         void* buffer);
hipsparseStatus_t HIPSPARSE_TYPED(gtsv2_nopivot_bufferSizeExt)(hipsparseHandle_t handle, int m, int n,
                                                               const HIPSPARSE_T*, const HIPSPARSE_T*,
                                                               const HIPSPARSE_T*, const HIPSPARSE_T*, int ld,
                                                               size_t* bytes);
hipsparseStatus_t HIPSPARSE_TYPED(gtsv2_nopivot)(hipsparseHandle_t handle, int m, int n, const HIPSPARSE_T* lower,
                                                 const HIPSPARSE_T* diagonal, const HIPSPARSE_T* upper, HIPSPARSE_T* x,
                                                 int ld, void* buffer);
hipsparseStatus_t HIPSPARSE_TYPED(gtsv2StridedBatch_bufferSizeExt)(hipsparseHandle_t handle, int m, const HIPSPARSE_T*,
                                                                   const HIPSPARSE_T*, const HIPSPARSE_T*,
                                                                   const HIPSPARSE_T*, int count, int stride,
                                                                   size_t* bytes);
hipsparseStatus_t HIPSPARSE_TYPED(gtsv2StridedBatch)(hipsparseHandle_t handle, int m, const HIPSPARSE_T* lower,
                                                     const HIPSPARSE_T* diagonal, const HIPSPARSE_T* upper,
                                                     HIPSPARSE_T* x, int count, int stride, void* buffer);
hipsparseStatus_t HIPSPARSE_TYPED(gtsvInterleavedBatch_bufferSizeExt)(hipsparseHandle_t handle, int algorithm, int m,
                                                                      const HIPSPARSE_T*, const HIPSPARSE_T*,
                                                                      const HIPSPARSE_T*, const HIPSPARSE_T*, int count,
                                                                      size_t* bytes);
hipsparseStatus_t HIPSPARSE_TYPED(gtsvInterleavedBatch)(hipsparseHandle_t handle, int algorithm, int m,
                                                        HIPSPARSE_T* lower, HIPSPARSE_T* diagonal, HIPSPARSE_T* upper,
                                                        HIPSPARSE_T* x, int count, void* buffer);
hipsparseStatus_t HIPSPARSE_TYPED(gpsvInterleavedBatch_bufferSizeExt)(hipsparseHandle_t handle, int algorithm, int m,
                                                                      const HIPSPARSE_T*, const HIPSPARSE_T*,
                                                                      const HIPSPARSE_T*, const HIPSPARSE_T*,
                                                                      const HIPSPARSE_T*, const HIPSPARSE_T*, int count,
                                                                      size_t* bytes);
hipsparseStatus_t HIPSPARSE_TYPED(gpsvInterleavedBatch)(hipsparseHandle_t handle, int algorithm, int m,
                                                        HIPSPARSE_T* second_lower, HIPSPARSE_T* lower,
                                                        HIPSPARSE_T* diagonal, HIPSPARSE_T* upper,
                                                        HIPSPARSE_T* second_upper, HIPSPARSE_T* x, int count,
                                                        void* buffer);

/* Conversions and pruning */

hipsparseStatus_t HIPSPARSE_TYPED(nnz)(hipsparseHandle_t handle, hipsparseDirection_t direction, int m, int n,
                                       hipsparseMatDescr_t, const HIPSPARSE_T* values, int ld, int* counts, int* total);
hipsparseStatus_t HIPSPARSE_TYPED(nnz_compress)(hipsparseHandle_t handle, int m, hipsparseMatDescr_t descriptor,
                                                const HIPSPARSE_T* values, const int* offsets, int* counts, int* total,
                                                HIPSPARSE_T tolerance);
hipsparseStatus_t HIPSPARSE_TYPED(csr2csr_compress)(hipsparseHandle_t handle, int m, int n,
                                                    hipsparseMatDescr_t descriptor, const HIPSPARSE_T* values,
                                                    const int* columns, const int* offsets, int nnz, const int*,
                                                    HIPSPARSE_T* values_c, int* columns_c, int* offsets_c,
                                                    HIPSPARSE_T tolerance);
hipsparseStatus_t HIPSPARSE_TYPED(csr2gebsr_bufferSize)(hipsparseHandle_t handle, hipsparseDirection_t, int m, int,
                                                        hipsparseMatDescr_t, const HIPSPARSE_T*, const int*, const int*,
                                                        int block_rows, int, size_t* bytes);
hipsparseStatus_t HIPSPARSE_TYPED(csr2gebsr)(hipsparseHandle_t handle, hipsparseDirection_t direction, int m, int n,
                                             hipsparseMatDescr_t of_a, const HIPSPARSE_T* values, const int* offsets,
                                             const int* columns, hipsparseMatDescr_t of_c, HIPSPARSE_T* values_c,
                                             int* offsets_c, int* columns_c, int block_rows, int block_cols, void*);
hipsparseStatus_t HIPSPARSE_TYPED(csr2bsr)(hipsparseHandle_t handle, hipsparseDirection_t direction, int m, int n,
                                           hipsparseMatDescr_t of_a, const HIPSPARSE_T* values, const int* offsets,
                                           const int* columns, int side, hipsparseMatDescr_t of_c,
                                           HIPSPARSE_T* values_c, int* offsets_c, int* columns_c);
hipsparseStatus_t HIPSPARSE_TYPED(gebsr2csr)(hipsparseHandle_t handle, hipsparseDirection_t direction, int mb, int nb,
                                             hipsparseMatDescr_t of_a, const HIPSPARSE_T* values, const int* offsets,
                                             const int* columns, int block_rows, int block_cols,
                                             hipsparseMatDescr_t of_c, HIPSPARSE_T* values_c, int* offsets_c,
                                             int* columns_c);
hipsparseStatus_t HIPSPARSE_TYPED(bsr2csr)(hipsparseHandle_t handle, hipsparseDirection_t direction, int mb, int nb,
                                           hipsparseMatDescr_t of_a, const HIPSPARSE_T* values, const int* offsets,
                                           const int* columns, int side, hipsparseMatDescr_t of_c,
                                           HIPSPARSE_T* values_c, int* offsets_c, int* columns_c);
hipsparseStatus_t HIPSPARSE_TYPED(gebsr2gebsr_bufferSize)(hipsparseHandle_t handle, hipsparseDirection_t, int mb, int,
                                                          int, hipsparseMatDescr_t, const HIPSPARSE_T*, const int*,
                                                          const int*, int rows_a, int, int rows_c, int, int* bytes);
hipsparseStatus_t HIPSPARSE_TYPED(gebsr2gebsr)(hipsparseHandle_t handle, hipsparseDirection_t direction, int mb, int nb,
                                               int blocks, hipsparseMatDescr_t of_a, const HIPSPARSE_T* values,
                                               const int* offsets, const int* columns, int rows_a, int cols_a,
                                               hipsparseMatDescr_t of_c, HIPSPARSE_T* values_c, int* offsets_c,
                                               int* columns_c, int rows_c, int cols_c, void*);
hipsparseStatus_t HIPSPARSE_TYPED(gebsr2gebsc_bufferSize)(hipsparseHandle_t, int mb, int nb, int blocks,
                                                          const HIPSPARSE_T*, const int*, const int*, int block_rows,
                                                          int block_cols, size_t* bytes);
hipsparseStatus_t HIPSPARSE_TYPED(gebsr2gebsc)(hipsparseHandle_t handle, int mb, int nb, int blocks,
                                               const HIPSPARSE_T* values, const int* offsets, const int* columns,
                                               int block_rows, int block_cols, HIPSPARSE_T* to_values, int* to_rows,
                                               int* to_offsets, hipsparseAction_t action, hipsparseIndexBase_t base,
                                               void* buffer);
hipsparseStatus_t HIPSPARSE_TYPED(csru2csr_bufferSizeExt)(hipsparseHandle_t, int m, int n, int nnz, HIPSPARSE_T*,
                                                          const int*, int*, csru2csrInfo_t, size_t* bytes);
hipsparseStatus_t HIPSPARSE_TYPED(csru2csr)(hipsparseHandle_t handle, int m, int n, int nnz,
                                            hipsparseMatDescr_t descriptor, HIPSPARSE_T* values, const int* offsets,
                                            int* columns, csru2csrInfo_t info, void* buffer);
hipsparseStatus_t HIPSPARSE_TYPED(csr2csru)(hipsparseHandle_t handle, int m, int n, int nnz,
                                            hipsparseMatDescr_t descriptor, HIPSPARSE_T* values, const int* offsets,
                                            int* columns, csru2csrInfo_t info, void* buffer);
hipsparseStatus_t HIPSPARSE_TYPED(dense2csr)(hipsparseHandle_t handle, int m, int n, hipsparseMatDescr_t descriptor,
                                             const HIPSPARSE_T* dense, int ld, const int*, HIPSPARSE_T* values,
                                             int* offsets, int* columns);
hipsparseStatus_t HIPSPARSE_TYPED(dense2csc)(hipsparseHandle_t handle, int m, int n, hipsparseMatDescr_t descriptor,
                                             const HIPSPARSE_T* dense, int ld, const int*, HIPSPARSE_T* values,
                                             int* rows, int* offsets);
hipsparseStatus_t HIPSPARSE_TYPED(csr2dense)(hipsparseHandle_t handle, int m, int n, hipsparseMatDescr_t descriptor,
                                             const HIPSPARSE_T* values, const int* offsets, const int* columns,
                                             HIPSPARSE_T* dense, int ld);
hipsparseStatus_t HIPSPARSE_TYPED(csc2dense)(hipsparseHandle_t handle, int m, int n, hipsparseMatDescr_t descriptor,
                                             const HIPSPARSE_T* values, const int* rows, const int* offsets,
                                             HIPSPARSE_T* dense, int ld);
hipsparseStatus_t HIPSPARSE_TYPED(csr2csc)(hipsparseHandle_t handle, int m, int n, int nnz, const HIPSPARSE_T* values,
                                           const int* offsets, const int* columns, HIPSPARSE_T* to_values, int* to_rows,
                                           int* to_offsets, hipsparseAction_t action, hipsparseIndexBase_t base);
hipsparseStatus_t HIPSPARSE_TYPED(csr2hyb)(hipsparseHandle_t handle, int m, int n, hipsparseMatDescr_t descriptor,
                                           const HIPSPARSE_T* values, const int* offsets, const int* columns,
                                           hipsparseHybMat_t result, int width, hipsparseHybPartition_t partition);
hipsparseStatus_t HIPSPARSE_TYPED(hyb2csr)(hipsparseHandle_t handle, hipsparseMatDescr_t descriptor,
                                           hipsparseHybMat_t a, HIPSPARSE_T* values, int* offsets, int* columns);
#if !HIPSPARSE_IS_COMPLEX
hipsparseStatus_t HIPSPARSE_TYPED(pruneDense2csr_bufferSize)(hipsparseHandle_t handle, int m, int n,
                                                             const HIPSPARSE_T* dense, int ld,
                                                             const HIPSPARSE_T* threshold, hipsparseMatDescr_t of_c,
                                                             const HIPSPARSE_T* values_c, const int* offsets_c,
                                                             const int* columns_c, size_t* bytes);
hipsparseStatus_t HIPSPARSE_TYPED(pruneDense2csrByPercentage_bufferSize)(
    hipsparseHandle_t handle, int m, int n, const HIPSPARSE_T* dense, int ld, HIPSPARSE_T percentage,
    hipsparseMatDescr_t of_c, const HIPSPARSE_T* values_c, const int* offsets_c, const int* columns_c, pruneInfo_t info,
    size_t* bytes);
hipsparseStatus_t HIPSPARSE_TYPED(pruneCsr2csr_bufferSize)(hipsparseHandle_t handle, int m, int n, int nnz,
                                                           hipsparseMatDescr_t descriptor, const HIPSPARSE_T* values,
                                                           const int* offsets, const int* columns,
                                                           const HIPSPARSE_T* threshold, hipsparseMatDescr_t of_c,
                                                           const HIPSPARSE_T* values_c, const int* offsets_c,
                                                           const int* columns_c, size_t* bytes);
hipsparseStatus_t HIPSPARSE_TYPED(pruneCsr2csrByPercentage_bufferSize)(
    hipsparseHandle_t handle, int m, int n, int nnz, hipsparseMatDescr_t descriptor, const HIPSPARSE_T* values,
    const int* offsets, const int* columns, HIPSPARSE_T percentage, hipsparseMatDescr_t of_c,
    const HIPSPARSE_T* values_c, const int* offsets_c, const int* columns_c, pruneInfo_t info, size_t* bytes);
hipsparseStatus_t HIPSPARSE_TYPED(pruneDense2csr_bufferSizeExt)(hipsparseHandle_t handle, int m, int n,
                                                                const HIPSPARSE_T*, int ld, const HIPSPARSE_T*,
                                                                hipsparseMatDescr_t, const HIPSPARSE_T*, const int*,
                                                                const int*, size_t* bytes);
hipsparseStatus_t HIPSPARSE_TYPED(pruneDense2csrNnz)(hipsparseHandle_t handle, int m, int n, const HIPSPARSE_T* values,
                                                     int ld, const HIPSPARSE_T* threshold, hipsparseMatDescr_t of_c,
                                                     int* offsets_c, int* total, void* buffer);
hipsparseStatus_t HIPSPARSE_TYPED(pruneDense2csr)(hipsparseHandle_t handle, int m, int n, const HIPSPARSE_T* values,
                                                  int ld, const HIPSPARSE_T* threshold, hipsparseMatDescr_t of_c,
                                                  HIPSPARSE_T* values_c, const int* offsets_c, int* columns_c,
                                                  void* buffer);
hipsparseStatus_t HIPSPARSE_TYPED(pruneDense2csrByPercentage_bufferSizeExt)(hipsparseHandle_t handle, int m, int n,
                                                                            const HIPSPARSE_T*, int ld, HIPSPARSE_T,
                                                                            hipsparseMatDescr_t, const HIPSPARSE_T*,
                                                                            const int*, const int*, pruneInfo_t,
                                                                            size_t* bytes);
hipsparseStatus_t HIPSPARSE_TYPED(pruneDense2csrNnzByPercentage)(hipsparseHandle_t handle, int m, int n,
                                                                 const HIPSPARSE_T* values, int ld,
                                                                 HIPSPARSE_T percentage, hipsparseMatDescr_t of_c,
                                                                 int* offsets_c, int* total, pruneInfo_t info,
                                                                 void* buffer);
hipsparseStatus_t HIPSPARSE_TYPED(pruneDense2csrByPercentage)(hipsparseHandle_t handle, int m, int n,
                                                              const HIPSPARSE_T* values, int ld, HIPSPARSE_T,
                                                              hipsparseMatDescr_t of_c, HIPSPARSE_T* values_c,
                                                              const int* offsets_c, int* columns_c, pruneInfo_t info,
                                                              void* buffer);
hipsparseStatus_t HIPSPARSE_TYPED(pruneCsr2csr_bufferSizeExt)(hipsparseHandle_t handle, int m, int n, int nnz,
                                                              hipsparseMatDescr_t of_a, const HIPSPARSE_T*, const int*,
                                                              const int*, const HIPSPARSE_T*, hipsparseMatDescr_t,
                                                              const HIPSPARSE_T*, const int*, const int*,
                                                              size_t* bytes);
hipsparseStatus_t HIPSPARSE_TYPED(pruneCsr2csrNnz)(hipsparseHandle_t handle, int m, int n, int nnz,
                                                   hipsparseMatDescr_t of_a, const HIPSPARSE_T* values,
                                                   const int* offsets, const int* columns, const HIPSPARSE_T* threshold,
                                                   hipsparseMatDescr_t of_c, int* offsets_c, int* total, void* buffer);
hipsparseStatus_t HIPSPARSE_TYPED(pruneCsr2csr)(hipsparseHandle_t handle, int m, int n, int nnz,
                                                hipsparseMatDescr_t of_a, const HIPSPARSE_T* values, const int* offsets,
                                                const int* columns, const HIPSPARSE_T* threshold,
                                                hipsparseMatDescr_t of_c, HIPSPARSE_T* values_c, const int* offsets_c,
                                                int* columns_c, void* buffer);
hipsparseStatus_t HIPSPARSE_TYPED(pruneCsr2csrByPercentage_bufferSizeExt)(hipsparseHandle_t handle, int m, int n,
                                                                          int nnz, hipsparseMatDescr_t of_a,
                                                                          const HIPSPARSE_T*, const int*, const int*,
                                                                          HIPSPARSE_T, hipsparseMatDescr_t,
                                                                          const HIPSPARSE_T*, const int*, const int*,
                                                                          pruneInfo_t, size_t* bytes);
hipsparseStatus_t HIPSPARSE_TYPED(pruneCsr2csrNnzByPercentage)(hipsparseHandle_t handle, int m, int n, int nnz,
                                                               hipsparseMatDescr_t of_a, const HIPSPARSE_T* values,
                                                               const int* offsets, const int* columns,
                                                               HIPSPARSE_T percentage, hipsparseMatDescr_t of_c,
                                                               int* offsets_c, int* total, pruneInfo_t info,
                                                               void* buffer);
hipsparseStatus_t HIPSPARSE_TYPED(pruneCsr2csrByPercentage)(hipsparseHandle_t handle, int m, int n, int nnz,
                                                            hipsparseMatDescr_t of_a, const HIPSPARSE_T* values,
                                                            const int* offsets, const int* columns, HIPSPARSE_T,
                                                            hipsparseMatDescr_t of_c, HIPSPARSE_T* values_c,
                                                            const int* offsets_c, int* columns_c, pruneInfo_t info,
                                                            void* buffer);
#endif

#undef HIPSPARSE_TYPED
#undef HIPSPARSE_T
#undef HIPSPARSE_R
#undef HIPSPARSE_IS_COMPLEX
