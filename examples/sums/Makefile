NVCC ?= nvcc

sums: main.o sum.o square.o
	$(NVCC) -arch=sm_70 $^ -o $@ -lcudart

main.o: main.cpp
	$(NVCC) -c $< -o $@

%.o: %.cu
	$(NVCC) -O2 -arch=sm_70 -dc $< -o $@
