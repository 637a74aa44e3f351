// CUB's algorithms for a device, a block and a warp, each compared with the standard library's.
#include <algorithm>
#include <cstdio>
#include <cub/cub.cuh>
#include <numeric>
#include <vector>

#define CHECK(condition) (void)((condition) || (failures++, printf("line %d: %s\n", __LINE__, #condition)))
static int failures;

// Several tiles for each algorithm, and a last one that is not full.
constexpr int COUNT = 30011, THREADS = 128, ITEMS = 4;
using Values = std::vector<int>;

// Makes the two calls of a device-wide algorithm, of which the first asks for the size of its scratch memory.
#define RUN(algorithm, ...)                                                       \
  do {                                                                            \
    void *scratch;                                                                \
    size_t size;                                                                  \
    CHECK(!algorithm(nullptr, size, __VA_ARGS__) && !cudaMalloc(&scratch, size)); \
    CHECK(!algorithm(scratch, size, __VA_ARGS__) && !cudaDeviceSynchronize());    \
    CHECK(!cudaFree(scratch));                                                    \
  } while (0)

struct IsOdd {
  __host__ __device__ bool operator()(int x) const { return x % 2; }
};

static bool holds(const int *got, const Values &wanted) { return std::equal(wanted.begin(), wanted.end(), got); }

static void across_the_device(const Values &values, int *in, int *out, int *more, int *count) {
  RUN(cub::DeviceReduce::Sum, in, out, COUNT);
  CHECK(*out == std::accumulate(values.begin(), values.end(), 0));

  Values wanted(COUNT);
  std::partial_sum(values.begin(), values.end(), wanted.begin());
  RUN(cub::DeviceScan::InclusiveSum, in, out, COUNT);
  CHECK(holds(out, wanted));

  wanted.erase(std::copy_if(values.begin(), values.end(), wanted.begin(), IsOdd()), wanted.end());
  RUN(cub::DeviceSelect::If, in, out, count, COUNT, IsOdd());
  CHECK(*count == int(wanted.size()) && holds(out, wanted));

  Values bins(1000);
  for (int value : values) bins[value]++;
  RUN(cub::DeviceHistogram::HistogramEven, in, out, 1001, 0, 1000, COUNT);
  CHECK(holds(out, bins));

  wanted = values;
  std::sort(wanted.begin(), wanted.end());
  RUN(cub::DeviceRadixSort::SortKeys, in, out, COUNT);
  CHECK(holds(out, wanted));

  RUN(cub::DeviceRunLengthEncode::Encode, out, in, more, count, COUNT);
  CHECK(*count == 1000 && holds(more, bins));

  std::copy(values.begin(), values.end(), in);
  std::reverse(wanted.begin(), wanted.end());
  RUN(cub::DeviceMergeSort::SortKeys, in, COUNT, cuda::std::greater<int>());
  CHECK(holds(in, wanted));
}

__global__ void sort_and_scan(const int *in, int *sorted, int *sums) {
  using Load = cub::BlockLoad<int, THREADS, ITEMS, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
  using Sort = cub::BlockRadixSort<int, THREADS, ITEMS>;
  using Scan = cub::BlockScan<int, THREADS>;
  using Reduce = cub::WarpReduce<int>;
  __shared__ union {
    Load::TempStorage load;
    Sort::TempStorage sort;
    Scan::TempStorage scan;
    Reduce::TempStorage reduce[THREADS / 32];
  } storage;
  int items[ITEMS];
  Load(storage.load).Load(in, items);
  __syncthreads();
  Sort(storage.sort).Sort(items);
  cub::StoreDirectBlocked(threadIdx.x, sorted, items);
  __syncthreads();
  Scan(storage.scan).InclusiveSum(items, items);
  cub::StoreDirectBlocked(threadIdx.x, sums, items);
  __syncthreads();
  int lanes = Reduce(storage.reduce[threadIdx.x / 32]).Sum(int(threadIdx.x));
  if (threadIdx.x == 32) sums[THREADS * ITEMS] = lanes;
}

static void in_a_block(Values values, int *in, int *out, int *more) {
  values.resize(THREADS * ITEMS);
  std::copy(values.begin(), values.end(), in);
  sort_and_scan<<<1, THREADS>>>(in, out, more);
  CHECK(!cudaDeviceSynchronize());
  std::sort(values.begin(), values.end());
  CHECK(holds(out, values));
  std::partial_sum(values.begin(), values.end(), values.begin());
  CHECK(holds(more, values) && more[THREADS * ITEMS] == (32 + 63) * 16);
}

int main() {
  Values values(COUNT);
  for (int i = 0; i < COUNT; i++) values[i] = (i * 7919u + i / 13) % 1000;
  int *in, *out, *more, *count;
  for (int **array : {&in, &out, &more, &count}) CHECK(!cudaMallocManaged(array, COUNT * sizeof(int)));
  std::copy(values.begin(), values.end(), in);
  across_the_device(values, in, out, more, count);
  in_a_block(values, in, out, more);
  return failures;
}
