// Objects and an archive are linked at run time, and the result runs.
#include "driver.h"

#define SCALE "(.param .b32 out) scale(.param .b32 in)"

// apply(cell): *cell = scale(*cell) + bias
static char caller[] = PTX_HEADER
    ".extern .func " SCALE ";\n"
    ".global .u32 bias = 100;\n"
    ".visible .entry apply(.param .u64 cell) {\n"
    "  .reg .b32 %a, %b; .reg .b64 %p; .param .b32 in; .param .b32 out;\n"
    "  ld.param.u64 %p, [cell]; ld.u32 %a, [%p]; st.param.b32 [in], %a;\n"
    "  call (out), scale, (in);\n"
    "  ld.param.b32 %a, [out]; ld.global.u32 %b, [bias]; add.u32 %a, %a, %b; st.u32 [%p], %a; ret;\n"
    "}\n";

// scale(x) = x * bias, with a bias of its own
static char callee[] = PTX_HEADER
    ".global .u32 bias = 3;\n"
    ".visible .func " SCALE " {\n"
    "  .reg .b32 %a, %b;\n"
    "  ld.param.b32 %a, [in]; ld.global.u32 %b, [bias]; mul.lo.u32 %a, %a, %b; st.param.b32 [out], %a; ret;\n"
    "}\n";

// The same sum by a longer way: scale is an alias, its factor lies in a ring of two variables that spans both files,
// and a function that nothing defines would spoil the result.
static char ring_caller[] = PTX_HEADER
    ".extern .func " SCALE ";\n"
    ".weak .func absent();\n"
    ".extern .global .u64 far[2];\n"
    ".visible .global .u64 near[2] = {generic(far), 3};\n"
    ".weak .global .u32 bias = 1;\n"
    ".visible .entry apply(.param .u64 cell) {\n"
    "  .reg .b32 %a, %b; .reg .b64 %p; .reg .pred %present; .param .b32 in; .param .b32 out;\n"
    "  mov.u64 %p, absent; setp.ne.u64 %present, %p, 0; @%present call absent;\n"
    "  ld.param.u64 %p, [cell]; ld.u32 %a, [%p]; st.param.b32 [in], %a;\n"
    "  call (out), scale, (in);\n"
    "  ld.param.b32 %a, [out]; ld.global.u32 %b, [bias]; add.u32 %a, %a, %b; st.u32 [%p], %a; ret;\n"
    "}\n";

static char ring_callee[] = PTX_HEADER
    ".extern .global .u64 near[2];\n"
    ".visible .global .u64 far[2] = {generic(near), 5};\n"
    ".visible .global .u32 bias = 100;\n"
    ".func (.param .b32 out) apply(.param .b32 in) {\n"
    "  .reg .b32 %a, %b; .reg .b64 %p;\n"
    "  ld.global.u64 %p, [near]; ld.u64 %p, [%p]; ld.u32 %b, [%p+8];\n"
    "  ld.param.b32 %a, [in]; mul.lo.u32 %a, %a, %b; st.param.b32 [out], %a; ret;\n"
    "}\n"
    ".visible .func " SCALE ";\n"
    ".alias scale, apply;\n";

static CUresult add(CUlinkState linker, CUjitInputType type, const char *text, const char *name) {
  return cuLinkAddData(linker, type, (void *)text, strlen(text) + 1, name, 0, NULL, NULL);
}

static void finish_and_run(CUlinkState linker) {
  void *image;
  size_t size;
  CUmodule module;
  CUfunction apply;
  CUdeviceptr cell;
  void *arguments[] = {&cell};
  OK(cuLinkComplete(linker, &image, &size));
  CHECK_ON_CPU(size == strlen(image) + 1);
  OK(cuModuleLoadData(&module, image));
  OK(cuLinkDestroy(linker));
  OK(cuModuleGetFunction(&apply, module, "apply"));
  OK(cuMemAlloc(&cell, 4));
  OK(cuMemsetD32(cell, 7, 1));
  OK(launch(apply, NULL, arguments));
  CHECK(word_at(cell) == 121);
}

static void inputs_are_copied(void) {
  CUlinkState linker;
  char copy[sizeof callee];
  OK(cuLinkCreate(0, NULL, NULL, &linker));
  OK(add(linker, CU_JIT_INPUT_PTX, caller, "caller"));
  OK(add(linker, CU_JIT_INPUT_PTX, strcpy(copy, callee), NULL));
  memset(copy, 0, sizeof copy);
  finish_and_run(linker);
  CATCHES(CUDA_ERROR_INVALID_HANDLE, cuLinkDestroy(linker));
  CATCHES(CUDA_ERROR_INVALID_HANDLE, add(linker, CU_JIT_INPUT_PTX, caller, NULL));
}

static void symbols_of_every_kind(void) {
  CUlinkState linker;
  OK(cuLinkCreate(0, NULL, NULL, &linker));
  OK(add(linker, CU_JIT_INPUT_PTX, ring_caller, NULL));
  OK(add(linker, CU_JIT_INPUT_PTX, ring_callee, NULL));
  finish_and_run(linker);
}

static void an_archive_from_a_file(void) {
  CUlinkState linker;
  FILE *file = fopen("libscale.a", "w");
  CHECK(file && fprintf(file, "!<arch>\n%-48s%-10zu`\n%s", "callee.o/", strlen(callee), callee) > 0 && !fclose(file));
  OK(cuLinkCreate(0, NULL, NULL, &linker));
  GIVES(CUDA_ERROR_FILE_NOT_FOUND, cuLinkAddFile(linker, CU_JIT_INPUT_LIBRARY, "absent.a", 0, NULL, NULL));
  OK(cuLinkAddFile(linker, CU_JIT_INPUT_LIBRARY, "libscale.a", 0, NULL, NULL));
  OK(add(linker, CU_JIT_INPUT_PTX, caller, "caller"));
  finish_and_run(linker);
}

static void failures_add_up_in_the_log(void) {
  CUlinkState linker;
  void *image;
  char log[2048] = "stale";
  CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void *values[] = {log, (void *)sizeof log};
  OK(cuLinkCreate(2, options, values, &linker));
  CHECK(!log[0]);
  GIVES(CUDA_ERROR_INVALID_PTX, add(linker, CU_JIT_INPUT_PTX, PTX_HEADER "mistake", "broken.ptx"));
  GIVES(CUDA_ERROR_UNSUPPORTED_PTX_VERSION, add(linker, CU_JIT_INPUT_PTX, ".version 99.0 .target sm_52", NULL));
  GIVES(CUDA_ERROR_NO_BINARY_FOR_GPU, add(linker, CU_JIT_INPUT_PTX, ".version 8.0 .target sm_90", NULL));
  GIVES(CUDA_ERROR_NO_BINARY_FOR_GPU, add(linker, CU_JIT_INPUT_CUBIN, "\177ELF", NULL));
  GIVES(CUDA_ERROR_INVALID_IMAGE, add(linker, CU_JIT_INPUT_OBJECT, "\177ELF", NULL));
  GIVES(CUDA_ERROR_INVALID_IMAGE, add(linker, CU_JIT_INPUT_LIBRARY, callee, NULL));
  GIVES(CUDA_ERROR_INVALID_VALUE, cuLinkAddData(linker, CU_JIT_INPUT_PTX, NULL, 1, NULL, 0, NULL, NULL));
  GIVES(CUDA_ERROR_INVALID_VALUE,
        cuLinkAddData(linker, CU_JIT_INPUT_PTX, callee, sizeof callee, NULL, 2, options, values));
  OK(add(linker, CU_JIT_INPUT_PTX, caller, "caller.ptx"));
  GIVES(CUDA_ERROR_INVALID_VALUE, cuLinkComplete(linker, NULL, NULL));
  GIVES(CUDA_ERROR_INVALID_PTX, cuLinkComplete(linker, &image, NULL));
  CHECK(strstr(log, "broken.ptx") && strstr(log, "undefined symbol `scale`") && strstr(log, "caller.ptx"));
  CHECK((size_t)values[1] == strlen(log));
  OK(add(linker, CU_JIT_INPUT_PTX, callee, "callee.ptx"));
  finish_and_run(linker);
}

int main(void) {
  CUlinkState linker;
  OK(cuInit(0));
  GIVES(CUDA_ERROR_INVALID_CONTEXT, cuLinkCreate(0, NULL, NULL, &linker));
  start();
  inputs_are_copied();
  // NVIDIA's linker takes neither a weak function without a body nor an archive of PTX, and has its own messages.
  if (!is_cpu_device()) return 0;
  symbols_of_every_kind();
  an_archive_from_a_file();
  failures_add_up_in_the_log();
}
