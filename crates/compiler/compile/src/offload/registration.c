// Registers OPENMP_FATBIN, with the entries of this program or shared library. Up to clang 20 those are in one section,
// and from 21 on in another. A link may have objects of both kinds, so the descriptor names one and the image the other.

// The linker defines these if the section is there. Hidden, so that a program and each of its shared libraries keep to
// their own.
extern char __start_omp_offloading_entries[] __attribute__((weak, visibility("hidden")));
extern char __stop_omp_offloading_entries[] __attribute__((weak, visibility("hidden")));
extern char __start_llvm_offload_entries[] __attribute__((weak, visibility("hidden")));
extern char __stop_llvm_offload_entries[] __attribute__((weak, visibility("hidden")));

static const char openmp_fatbin[sizeof OPENMP_FATBIN - 1] __attribute__((section(".nv_fatbin"), aligned(8))) =
    OPENMP_FATBIN;

static struct image {
  const char *start, *end, *first_entry, *end_of_entries;
} image = {openmp_fatbin, openmp_fatbin + sizeof openmp_fatbin, __start_llvm_offload_entries,
           __stop_llvm_offload_entries};

static struct descriptor {
  int image_count;
  struct image *images;
  const char *first_entry, *end_of_entries;
} descriptor = {1, &image, __start_omp_offloading_entries, __stop_omp_offloading_entries};

void __tgt_register_lib(struct descriptor *);
void __tgt_unregister_lib(struct descriptor *);

// Before any constructor of the user's, and after every destructor: both may have target regions. An exit handler would
// come before the functions that have the destructor attribute.
__attribute__((constructor(100))) static void register_openmp(void) { __tgt_register_lib(&descriptor); }
__attribute__((destructor(100))) static void unregister_openmp(void) { __tgt_unregister_lib(&descriptor); }
