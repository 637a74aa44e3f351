// What the test programs share: checks that end the program, and a module of small kernels.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(c) do { if (!(c)) { printf("FAIL line %d: %s\n", __LINE__, #c); exit(1); } } while (0)
#define GIVES(want, call)                                                                    \
  do {                                                                                       \
    int got = (call);                                                                        \
    if (got != (want)) {                                                                     \
      printf("FAIL line %d: %s gave %d, not %s\n", __LINE__, #call, got, #want);             \
      exit(1);                                                                               \
    }                                                                                        \
  } while (0)
#define OK(call) GIVES(0, call)

#define PTX_HEADER ".version 7.0\n.target sm_52\n.address_size 64\n"

// store(out, tag, value): *out = tag + value. The one-byte tag leaves padding among the parameters.
// spin(flag): waits until *flag is not zero.
// greet(): prints a line.
#define KERNELS                                                                              \
  PTX_HEADER                                                                                 \
  ".extern .func (.param .b32 r) vprintf(.param .b64 format, .param .b64 values);\n"         \
  ".visible .global .align 4 .u32 counter = 7;\n"                                            \
  ".visible .const .align 4 .b8 table[24];\n"                                                \
  ".global .align 1 .b8 greeting[8] = {100, 101, 118, 105, 99, 101, 10, 0};\n"               \
  ".visible .entry store(.param .u64 out, .param .u8 tag, .param .u32 value) {\n"            \
  "  .reg .b32 %a, %b; .reg .b64 %p;\n"                                                      \
  "  ld.param.u64 %p, [out]; ld.param.u8 %a, [tag]; ld.param.u32 %b, [value];\n"             \
  "  add.u32 %a, %a, %b; st.u32 [%p], %a; ret;\n"                                            \
  "}\n"                                                                                      \
  ".visible .entry spin(.param .u64 flag) {\n"                                               \
  "  .reg .b32 %a; .reg .b64 %p; .reg .pred %again;\n"                                       \
  "  ld.param.u64 %p, [flag];\n"                                                             \
  "loop: ld.volatile.u32 %a, [%p]; setp.eq.u32 %again, %a, 0; @%again bra loop; ret;\n"      \
  "}\n"                                                                                      \
  ".visible .entry greet() {\n"                                                              \
  "  .reg .b64 %p; .param .b64 format; .param .b64 values; .param .b32 r;\n"                 \
  "  mov.u64 %p, greeting; cvta.global.u64 %p, %p;\n"                                        \
  "  st.param.b64 [format], %p; st.param.b64 [values], 0;\n"                                 \
  "  call (r), vprintf, (format, values); ret;\n"                                            \
  "}\n"                                                                                      \
  ".visible .entry narrow() .maxntid 64, 1, 1 { ret; }\n"                                    \
  ".visible .entry exact() .reqntid 8, 4, 1 { ret; }\n"
