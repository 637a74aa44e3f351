// The intrinsics for clusters and for dependent launches, from sm_90.
#pragma once

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
#define __PTXKIT_REGISTER(name)                                \
  ({                                                           \
    unsigned __value;                                          \
    asm("mov.u32 %0, %%" name ";" : "=r"(__value));            \
    __value;                                                   \
  })
#define __PTXKIT_REGISTERS(name) \
  dim3(__PTXKIT_REGISTER(name ".x"), __PTXKIT_REGISTER(name ".y"), __PTXKIT_REGISTER(name ".z"))
__PTXKIT_DEVICE dim3 __clusterDim() { return __PTXKIT_REGISTERS("cluster_nctaid"); }
__PTXKIT_DEVICE dim3 __clusterRelativeBlockIdx() { return __PTXKIT_REGISTERS("cluster_ctaid"); }
__PTXKIT_DEVICE dim3 __clusterGridDimInClusters() { return __PTXKIT_REGISTERS("nclusterid"); }
__PTXKIT_DEVICE dim3 __clusterIdx() { return __PTXKIT_REGISTERS("clusterid"); }
__PTXKIT_DEVICE unsigned __clusterRelativeBlockRank() { return __PTXKIT_REGISTER("cluster_ctarank"); }
__PTXKIT_DEVICE unsigned __clusterSizeInBlocks() { return __PTXKIT_REGISTER("cluster_nctarank"); }
#undef __PTXKIT_REGISTERS
#undef __PTXKIT_REGISTER

__PTXKIT_DEVICE unsigned __clusterDimIsSpecified() {
  unsigned __is;
  asm("{ .reg .pred p; mov.pred p, %%is_explicit_cluster; selp.u32 %0, 1, 0, p; }" : "=r"(__is));
  return __is;
}
__PTXKIT_DEVICE unsigned __isCtaShared(const void *__address) { return __nvvm_isspacep_shared(__address); }
__PTXKIT_DEVICE unsigned __isClusterShared(const void *__address) {
  unsigned __is;
  asm("{ .reg .pred p; isspacep.shared::cluster p, %1; selp.u32 %0, 1, 0, p; }" : "=r"(__is) : "l"(__address));
  return __is;
}
__PTXKIT_DEVICE void *__cluster_map_shared_rank(const void *__address, unsigned __rank) {
  void *__mapped;
  asm("mapa.u64 %0, %1, %2;" : "=l"(__mapped) : "l"(__address), "r"(__rank));
  return __mapped;
}
__PTXKIT_DEVICE unsigned __cluster_query_shared_rank(const void *__address) {
  unsigned __rank;
  asm("getctarank.u64 %0, %1;" : "=r"(__rank) : "l"(__address));
  return __rank;
}

#define __PTXKIT_ORDERING(name, instruction) \
  __PTXKIT_DEVICE void name() { asm volatile(instruction ";" ::: "memory"); }
__PTXKIT_ORDERING(__cluster_barrier_arrive, "barrier.cluster.arrive")
__PTXKIT_ORDERING(__cluster_barrier_arrive_relaxed, "barrier.cluster.arrive.relaxed")
__PTXKIT_ORDERING(__cluster_barrier_wait, "barrier.cluster.wait")
__PTXKIT_ORDERING(__threadfence_cluster, "fence.sc.cluster")
__PTXKIT_ORDERING(cudaGridDependencySynchronize, "griddepcontrol.wait")
__PTXKIT_ORDERING(cudaTriggerProgrammaticLaunchCompletion, "griddepcontrol.launch_dependents")
#undef __PTXKIT_ORDERING
#endif
