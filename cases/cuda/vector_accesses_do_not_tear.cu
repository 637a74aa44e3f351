// A volatile, relaxed or `.cg` vector of up to 16 bytes is read and written whole. CUB's scans pass a flag and its value so.
// flags: -arch=sm_70
#include <cstdio>

__device__ ulonglong2 wide;
__device__ uint4 four;
__device__ uint2 narrow;
__device__ unsigned torn;

// Every store has equal elements, and blocks run on different cores.
__global__ void exchange(int rounds) {
  for (unsigned round = 0; round < rounds; round++) {
    unsigned mine = round * gridDim.x + blockIdx.x, a, b, c, d;
    unsigned long long x, y;
    asm volatile("st.relaxed.gpu.v2.u64 [%0], {%1, %1};" ::"l"(&wide), "l"(mine * 0x100000001ull) : "memory");
    asm volatile("st.cg.v4.u32 [%0], {%1, %1, %1, %1};" ::"l"(&four), "r"(mine) : "memory");
    asm volatile("st.volatile.v2.u32 [%0], {%1, %1};" ::"l"(&narrow), "r"(mine) : "memory");
    asm volatile("ld.relaxed.gpu.v2.u64 {%0, %1}, [%2];" : "=l"(x), "=l"(y) : "l"(&wide) : "memory");
    if (x != y) atomicOr(&torn, 1);
    asm volatile("ld.cg.v4.u32 {%0, %1, %2, %3}, [%4];" : "=r"(a), "=r"(b), "=r"(c), "=r"(d) : "l"(&four) : "memory");
    if (a != b || b != c || c != d) atomicOr(&torn, 2);
    asm volatile("ld.volatile.v2.u32 {%0, %1}, [%2];" : "=r"(a), "=r"(b) : "l"(&narrow) : "memory");
    if (a != b) atomicOr(&torn, 4);
  }
}

// Each element keeps its place, in local memory too.
__global__ void place(unsigned first) {
  uint2 local[3];
  uint2 *targets[] = {&narrow, &local[first % 3]};
  for (uint2 *target : targets) {
    unsigned short a, b, c, d;
    asm volatile("st.volatile.v2.u32 [%0], {%1, %2};" ::"l"(target), "r"(first), "r"(0xffff0003) : "memory");
    asm volatile("ld.volatile.v4.u16 {%0, %1, %2, %3}, [%4];" : "=h"(a), "=h"(b), "=h"(c), "=h"(d) : "l"(target) : "memory");
    if (a != 1 || b != 2 || c != 3 || d != 0xffff || target->x != first) atomicOr(&torn, 8);
  }
}

int main() {
  exchange<<<8, 1>>>(20000);
  exchange<<<8, 32>>>(1000);
  place<<<1, 1>>>(0x20001);
  unsigned kinds;
  if (cudaMemcpyFromSymbol(&kinds, torn, sizeof kinds)) return 1;
  kinds ? printf("torn: %#x\n", kinds) : puts("ok");
}
