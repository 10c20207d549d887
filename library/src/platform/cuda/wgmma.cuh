// start_sparse_product for CUDA. The instruction names each of its registers, so macros spell the lists out.
#pragma once

#define SPARSE_SUMS_4(i) "+r"(s[i]), "+r"(s[(i) + 1]), "+r"(s[(i) + 2]), "+r"(s[(i) + 3])
#define SPARSE_SUMS_16(i) SPARSE_SUMS_4(i), SPARSE_SUMS_4((i) + 4), SPARSE_SUMS_4((i) + 8), SPARSE_SUMS_4((i) + 12)
#define SPARSE_SUMS_N64 SPARSE_SUMS_16(0), SPARSE_SUMS_16(16)
#define SPARSE_SUMS_N128 SPARSE_SUMS_N64, SPARSE_SUMS_16(32), SPARSE_SUMS_16(48)
#define SPARSE_SUMS_N256 \
  SPARSE_SUMS_N128, SPARSE_SUMS_16(64), SPARSE_SUMS_16(80), SPARSE_SUMS_16(96), SPARSE_SUMS_16(112)

#define SPARSE_NAMES_N64                                  \
  "%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15" \
  ",%16,%17,%18,%19,%20,%21,%22,%23,%24,%25,%26,%27,%28,%29,%30,%31"
#define SPARSE_NAMES_N128                                            \
  SPARSE_NAMES_N64                                                   \
  ",%32,%33,%34,%35,%36,%37,%38,%39,%40,%41,%42,%43,%44,%45,%46,%47" \
  ",%48,%49,%50,%51,%52,%53,%54,%55,%56,%57,%58,%59,%60,%61,%62,%63"
#define SPARSE_NAMES_N256                                                        \
  SPARSE_NAMES_N128                                                              \
  ",%64,%65,%66,%67,%68,%69,%70,%71,%72,%73,%74,%75,%76,%77,%78,%79"             \
  ",%80,%81,%82,%83,%84,%85,%86,%87,%88,%89,%90,%91,%92,%93,%94,%95"             \
  ",%96,%97,%98,%99,%100,%101,%102,%103,%104,%105,%106,%107,%108,%109,%110,%111" \
  ",%112,%113,%114,%115,%116,%117,%118,%119,%120,%121,%122,%123,%124,%125,%126,%127"

#define SPARSE_WGMMA(n, form, inputs, adds_input, options)                                                      \
  asm volatile("{ .reg .pred p; setp.ne.b32 p, " adds_input ", 0; wgmma.mma_async.sp.sync.aligned.m64n" #n form \
               " {" SPARSE_NAMES_N##n "}, " inputs ", p" options "; }"                                          \
               : SPARSE_SUMS_N##n                                                                               \
               : "l"(left.descriptor), "l"(right.descriptor), "r"(positions),                                   \
                 "n"(kInput <= CoreInput::bf16 ? kHalf : 0), "r"(int{adds}), "n"(int{kByRows}))

// The options are the signs of the two operands, and whether each is transposed.
#define SPARSE_WGMMA_OF_INPUT(n, inputs, adds_input, by_rows_input)                        \
  if constexpr (kInput == CoreInput::f16) {                                                \
    SPARSE_WGMMA(n, "k32.f32.f16.f16", inputs, adds_input, ", 1, 1, 0, " by_rows_input);   \
  } else if constexpr (kInput == CoreInput::bf16) {                                        \
    SPARSE_WGMMA(n, "k32.f32.bf16.bf16", inputs, adds_input, ", 1, 1, 0, " by_rows_input); \
  } else if constexpr (kInput == CoreInput::e4m3) {                                        \
    SPARSE_WGMMA(n, "k64.f32.e4m3.e4m3", inputs, adds_input, ", 1, 1");                    \
  } else {                                                                                 \
    SPARSE_WGMMA(n, "k64.s32.s8.s8", inputs, adds_input, "");                              \
  }

namespace sparse {

template <CoreInput kInput, bool kByRows, int kHalf, int kColumns>
SPARSE_DEVICE void start_sparse_product(WarpgroupSums<kColumns>& sums, CoreOperand left, uint32_t positions,
                                        CoreOperand right, bool adds) {
  static_assert(!kByRows || kInput <= CoreInput::bf16);
  uint32_t* s = sums.item;
  if constexpr (kColumns == 64) {
    SPARSE_WGMMA_OF_INPUT(64, "%32, %33, %34, %35", "%36", "%37")
  } else if constexpr (kColumns == 128) {
    SPARSE_WGMMA_OF_INPUT(128, "%64, %65, %66, %67", "%68", "%69")
  } else {
    static_assert(kColumns == 256);
    SPARSE_WGMMA_OF_INPUT(256, "%128, %129, %130, %131", "%132", "%133")
  }
}

}  // namespace sparse
