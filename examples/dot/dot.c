double dot(int n, const double *x, const double *y) {
  double sum = 0;
#pragma omp target teams distribute parallel for map(to : x[:n], y[:n]) reduction(+ : sum)
  for (int i = 0; i < n; i++) sum += x[i] * y[i];
  return sum;
}
