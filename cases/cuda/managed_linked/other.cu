// Managed variables for main.cu, and one that only this file can name.
struct Pair { char tag; double values[2]; };
__managed__ Pair pair = {'p', {1.5, 2.5}};
static __managed__ int calls = 20;

int other_calls() { return calls; }
__device__ int count_call() { return ++calls; }
