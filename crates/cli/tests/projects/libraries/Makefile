NVCC := "$(CUDA_HOME)/bin/nvcc"
RELEASE := $(shell $(NVCC) --version | sed -n 's/.*release \([0-9.]*\),.*/\1/p')
NEWEST := $(lastword $(shell $(NVCC) --list-gpu-code))

all: names_only threads
	@echo CUDA $(RELEASE)

names_only: names_only.cpp
	$(CXX) -I"$(CUDA_HOME)/include" $< -o $@ -L"$(CUDA_HOME)/lib64" -Wl,-rpath,"$(CUDA_HOME)/lib64" -lcudart -lcudadevrt -lcufft

threads: threads.cu
	$(NVCC) -ccbin $(CXX) -Xcompiler -fopenmp -arch=sm_75 -arch=$(NEWEST) $< -o $@ -lgomp -lcublas -lnvToolsExt
