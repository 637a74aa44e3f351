extern "C" int cublasCreate_v2(void **handle);

int main() {
  void *handle;
  return cublasCreate_v2(&handle);
}
