// Registers linked device code, whose bytes are FATBIN, as the one binary of OBJECTS relocatable objects.
// A LINKED or UNUSED line for each object's hook follows this text.
void **__cudaRegisterFatBinary(const void *wrapper);
void __cudaRegisterFatBinaryEnd(void **binary);
void __cudaUnregisterFatBinary(void **binary);
int atexit(void (*)(void));

static const char fatbin[sizeof FATBIN - 1] __attribute__((section(".nv_fatbin"), aligned(8))) = FATBIN;
static const struct {
  unsigned magic, version;
  const void *fatbin, *unused;
} wrapper __attribute__((section(".nvFatBinSegment"), aligned(8))) = {0x466243B1, 1, fatbin, 0};

static void **binary;
static int registered;

static void unregister(void) { __cudaUnregisterFatBinary(binary); }

static void register_object(void (*register_symbols)(void **)) {
  if (registered++ == 0) {
    binary = __cudaRegisterFatBinary(&wrapper);
    atexit(unregister);
  }
  register_symbols(binary);
  if (registered == OBJECTS) __cudaRegisterFatBinaryEnd(binary);
}

// Hidden, so that a program and each of its shared libraries keep to their own device code.
#define HOOK(name) \
  __attribute__((visibility("hidden"))) void name(void (*register_symbols)(void **), void *own, void *id, void *unused)
#define LINKED(name) HOOK(name) { register_object(register_symbols); }
// For an archive member that has nothing to register, and that another device link may have seen too.
#define UNUSED(name) __attribute__((weak)) HOOK(name) {}

