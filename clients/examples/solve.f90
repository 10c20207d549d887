! Solves a tridiagonal system by ILU0, which is exact for it, with CSR arrays that count from 1.
program solve
  use sparse
  implicit none

  ! In support.c. With CUDA Fortran, OpenACC or hipfort, use their device addresses instead.
  interface
    type(c_ptr) function example_to_device(host, bytes) bind(c)
      import
      type(*), intent(in) :: host(*)
      integer(c_size_t), value :: bytes
    end function
    subroutine example_to_host(host, device, bytes) bind(c)
      import
      type(*) :: host(*)
      type(c_ptr), value :: device
      integer(c_size_t), value :: bytes
    end subroutine
    subroutine example_free(device) bind(c)
      import
      type(c_ptr), value :: device
    end subroutine
  end interface

  ! A = [2 -1 0; -1 2 -1; 0 -1 2]
  integer(c_int64_t), parameter :: n = 3, nnz = 7
  integer(c_int32_t) :: offsets(n + 1) = [1, 3, 6, 8]
  integer(c_int32_t) :: columns(nnz) = [1, 2, 1, 2, 3, 2, 3]
  real(c_double) :: values(nnz) = [2, -1, -1, 2, -1, -1, 2]
  real(c_double) :: b(n) = [0, 0, 4]
  real(c_double), target :: one = 1
  type(c_ptr) :: handle, a, x, plan, d_offsets, d_columns, d_values, d_x
  type(sparse_matrix_info) :: info
  integer(c_int64_t) :: row

  d_offsets = example_to_device(offsets, c_sizeof(offsets))
  d_columns = example_to_device(columns, c_sizeof(columns))
  d_values = example_to_device(values, c_sizeof(values))
  d_x = example_to_device(b, c_sizeof(b))

  call check(sparse_handle_create(handle))
  call check(sparse_matrix_create_csr(a, n, n, nnz, d_offsets, d_columns, d_values, SPARSE_I32, SPARSE_I32, &
                                      SPARSE_BASE_ONE, SPARSE_F64))
  call check(sparse_dense_create_vector(x, n, d_x, SPARSE_F64))

  call check(sparse_ilu0_plan(handle, a, plan))
  call check(sparse_ilu0(handle, a, sparse_ilu0_options(tolerance=1d-12), plan))
  call check(sparse_plan_get_pivot(handle, plan, row))
  if (row /= -1) error stop "a pivot is too small"

  call check(sparse_matrix_set_structure(a, SPARSE_UNIT_TRIANGULAR, SPARSE_LOWER))
  call check(sparse_triangular_solve(handle, SPARSE_OP_NONE, SPARSE_OP_NONE, c_loc(one), a, x, x, c_null_ptr))
  call check(sparse_matrix_set_structure(a, SPARSE_TRIANGULAR, SPARSE_UPPER))
  call check(sparse_triangular_solve(handle, SPARSE_OP_NONE, SPARSE_OP_NONE, c_loc(one), a, x, x, c_null_ptr))

  call example_to_host(b, d_x, c_sizeof(b))
  info%size = c_sizeof(info)
  call check(sparse_matrix_get_info(a, info))
  print "(i0, 3a, 3f4.1)", info%sizes%values, " entries of ", sparse_text(sparse_type_name(info%value_type)), ", x =", b

  call check(sparse_plan_destroy(plan))
  call check(sparse_dense_destroy(x))
  call check(sparse_matrix_destroy(a))
  call check(sparse_handle_destroy(handle))
  call example_free(d_x)
  call example_free(d_values)
  call example_free(d_columns)
  call example_free(d_offsets)

contains

  subroutine check(status)
    integer(c_int), intent(in) :: status
    if (status /= SPARSE_SUCCESS) error stop sparse_text(sparse_last_error())
  end subroutine
end program
