#include "objects.h"

#pragma omp begin declare target
void take_elsewhere(Owner owner) { Owner last(static_cast<Owner &&>(owner)); }
static void hidden(Owner owner) { owner.consume(); }
Taker private_taker() { return hidden; }
#pragma omp end declare target
