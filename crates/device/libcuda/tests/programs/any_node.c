// What cuGraphAddNode refuses, the data of edges, child graphs that are moved, and the lives of user objects.
#include <semaphore.h>
#include <unistd.h>

#include "driver.h"

#define INVALID(call) GIVES(CUDA_ERROR_INVALID_VALUE, call)

static CUgraph new_graph(void) {
  CUgraph graph;
  OK(cuGraphCreate(&graph, 0));
  return graph;
}

static void conditions(CUcontext context) {
  CUgraph graph = new_graph(), other = new_graph();
  CUgraphNode node, inner;
  CUgraphExec executable, second;
  CUgraphNodeParams loop = {.type = CU_GRAPH_NODE_TYPE_CONDITIONAL,
                            .conditional = {0, CU_GRAPH_COND_TYPE_WHILE, 2, NULL, context}};
  OK(cuGraphConditionalHandleCreate(&loop.conditional.handle, graph, context, 0, CU_GRAPH_COND_ASSIGN_DEFAULT));
  INVALID(cuGraphInstantiate(&executable, graph, 0));
  INVALID(cuGraphAddNode(&node, graph, NULL, 0, &loop));
  loop.conditional.size = 1;
  INVALID(cuGraphAddNode(&node, other, NULL, 0, &loop));
  OK(cuGraphAddNode(&node, graph, NULL, 0, &loop));
  INVALID(cuGraphAddNode(&inner, graph, NULL, 0, &loop));
  CUgraph body = loop.conditional.phGraph_out[0];
  INVALID(cuGraphDestroy(body));
  GIVES(CUDA_ERROR_NOT_SUPPORTED, cuGraphClone(&other, graph));
  GIVES(CUDA_ERROR_NOT_SUPPORTED, cuGraphAddChildGraphNode(&inner, other, NULL, 0, graph));
  OK(cuGraphAddHostNode(&inner, body, NULL, 0, &(CUDA_HOST_NODE_PARAMS){free, NULL}));
  INVALID(cuGraphInstantiate(&executable, graph, 0));
  OK(cuGraphDestroyNode(inner));
  OK(cuGraphInstantiate(&executable, graph, 0));
  GIVES(CUDA_ERROR_NOT_SUPPORTED, cuGraphInstantiate(&second, graph, 0));
  OK(cuGraphDestroy(graph));
  CATCHES(CUDA_ERROR_INVALID_VALUE, cuGraphGetNodes(body, NULL, &(size_t){0}));
  OK(cuGraphLaunch(executable, NULL));
  OK(cuCtxSynchronize());
}

static void edges(void) {
  CUgraph graph = new_graph(), clone;
  CUgraphNode first, second, empty, ends[2];
  CUgraphNodeParams launch = {.type = CU_GRAPH_NODE_TYPE_KERNEL,
                              .kernel = {kernel("narrow"), 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0}};
  CUgraphEdgeData early = {CU_GRAPH_KERNEL_NODE_PORT_PROGRAMMATIC, 0, CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC, {0}}, seen;
  OK(cuGraphAddNode(&first, graph, NULL, 0, &launch));
  OK(cuGraphAddNode_v2(&second, graph, &first, &early, 1, &launch));
  INVALID(cuGraphAddNode_v2(&empty, graph, &first, &early, 1, &(CUgraphNodeParams){.type = CU_GRAPH_NODE_TYPE_EMPTY}));
  INVALID(cuGraphNodeSetParams(first, &(CUgraphNodeParams){.type = CU_GRAPH_NODE_TYPE_EMPTY}));
  launch.reserved2 = 1;
  INVALID(cuGraphNodeSetParams(first, &launch));
  OK(cuGraphClone(&clone, graph));
  GIVES(CUDA_ERROR_LOSSY_QUERY, cuGraphGetEdges(clone, ends, ends + 1, &(size_t){1}));
  OK(cuGraphGetEdges_v2(clone, ends, ends + 1, &seen, &(size_t){1}));
  CHECK(!memcmp(&seen, &early, sizeof seen));
  OK(cuGraphRemoveDependencies(graph, &first, &second, 1));
  INVALID(cuGraphRemoveDependencies_v2(graph, &first, &second, &early, 1));
}

static void moved_child(void) {
  CUgraph parent = new_graph(), child = new_graph(), found;
  CUgraphNode node;
  CUgraphExec executable;
  CUgraphNodeParams memory = {.type = CU_GRAPH_NODE_TYPE_MEM_ALLOC};
  memory.alloc.poolProps = (CUmemPoolProps){.allocType = CU_MEM_ALLOCATION_TYPE_PINNED, .location = HERE};
  memory.alloc.bytesize = 4;
  OK(cuGraphAddNode(&node, child, NULL, 0, &memory));
  CUgraphNodeParams nested = {.type = CU_GRAPH_NODE_TYPE_GRAPH, .graph = {child, CU_GRAPH_CHILD_GRAPH_OWNERSHIP_CLONE}};
  GIVES(CUDA_ERROR_NOT_SUPPORTED, cuGraphAddNode(&node, parent, NULL, 0, &nested));
  nested.graph.ownership = CU_GRAPH_CHILD_GRAPH_OWNERSHIP_MOVE;
  CATCHES(CUDA_ERROR_INVALID_VALUE, cuGraphAddNode(&node, child, NULL, 0, &nested));
  OK(cuGraphAddNode(&node, parent, NULL, 0, &nested));
  OK(cuGraphChildGraphNodeGetGraph(node, &found));
  CHECK(found == child);
  GIVES(CUDA_ERROR_NOT_SUPPORTED, cuGraphInstantiate(&executable, child, 0));
  OK(cuGraphInstantiate(&executable, parent, 0));
  OK(cuGraphLaunch(executable, NULL));
  INVALID(cuGraphLaunch(executable, NULL));
  OK(cuMemFree(memory.alloc.dptr));
}

static sem_t destroyed, may_end;
static void destroy(void *semaphore) {
  GIVES(CUDA_ERROR_NOT_PERMITTED, cuCtxSynchronize());
  sem_post(semaphore);
}
static void hold_up(void *semaphore) { sem_wait(semaphore); }

static void user_objects(void) {
  CUgraph graph = new_graph(), clone;
  CUgraphNode node;
  CUgraphExec executable;
  CUuserObject object;
  CHECK(sem_init(&destroyed, 0, 0) == 0 && sem_init(&may_end, 0, 0) == 0);
  INVALID(cuUserObjectCreate(&object, &destroyed, destroy, 1, 0));
  INVALID(cuUserObjectCreate(&object, &destroyed, destroy, 0, CU_USER_OBJECT_NO_DESTRUCTOR_SYNC));
  OK(cuUserObjectCreate(&object, &destroyed, destroy, 2, CU_USER_OBJECT_NO_DESTRUCTOR_SYNC));
  OK(cuGraphRetainUserObject(graph, object, 1, CU_GRAPH_USER_OBJECT_MOVE));
  CATCHES(CUDA_ERROR_INVALID_VALUE, cuUserObjectRelease(object, 2));
  OK(cuUserObjectRelease(object, 1));
  OK(cuGraphAddHostNode(&node, graph, NULL, 0, &(CUDA_HOST_NODE_PARAMS){hold_up, &may_end}));
  OK(cuGraphClone(&clone, graph));
  OK(cuGraphReleaseUserObject(graph, object, 1));
  CATCHES(CUDA_ERROR_INVALID_VALUE, cuGraphReleaseUserObject(graph, object, 1));
  OK(cuGraphInstantiate(&executable, clone, 0));
  OK(cuGraphDestroy(clone));
  OK(cuGraphLaunch(executable, NULL));
  OK(cuGraphExecDestroy(executable));
  usleep(10000);
  CHECK(sem_trywait(&destroyed) != 0);
  sem_post(&may_end);
  sem_wait(&destroyed);
  CATCHES(CUDA_ERROR_INVALID_VALUE, cuUserObjectRetain(object, 1));
}

int main(void) {
  conditions(start());
  edges();
  moved_child();
  user_objects();
}
