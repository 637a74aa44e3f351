__global__ void append(int *digits, int digit) { *digits = *digits * 10 + digit; }
