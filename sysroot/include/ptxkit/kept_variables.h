// Gives a use to each `declare target` variable that __PTXKIT_KEPT lists, before clang writes its definition.
//
// clang makes a variable anew if its initializer has another layout than its type, as with padding, bit fields or a
// partly filled array. It loses the offloading entry of one that has no use by then. The alias has no size, so that the
// entry takes the definition's.
#pragma clang system_header

#define __PTXKIT_KEEP(number, symbol) static char __ptxkit_kept_##number[0] __attribute__((alias(symbol), unused));
__PTXKIT_KEPT
