// Each scene is chosen by the first argument. One that is right prints nothing but what its test expects.
#include <hip/hip_runtime.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cassert>
#include <cstdio>
#include <cstring>
#include <thread>
#include <vector>

#define EXPECT(...) ((__VA_ARGS__) ? 0 : printf("line %d: %s\n", __LINE__, #__VA_ARGS__))
#define OK(...) EXPECT((__VA_ARGS__) == hipSuccess)
#define SCENE(name) if (!strcmp(argv[1], name))

__device__ int counter = 5;
__managed__ int shared = 7;

__global__ void add(int* data, int amount) { data[threadIdx.x] += amount; }
__global__ void count() { shared += ++counter; }
__global__ void speak(int value) { printf("value %d\n", value); assert(value < 10); }
__global__ void fetch(int* out, hipTextureObject_t texture) { *out = tex1Dfetch<short2>(texture, 3).y; }
__global__ void await(int* flag) { while (__hip_atomic_load(flag, __ATOMIC_ACQUIRE, __HIP_MEMORY_SCOPE_SYSTEM) != 2) {} }
__global__ void raise(int* flag) { __hip_atomic_store(flag, 1, __ATOMIC_RELEASE, __HIP_MEMORY_SCOPE_SYSTEM); }

static int* zeros() {
    int* data;
    OK(hipMalloc(&data, 256));  // allocation
    OK(hipMemset(data, 0, 256));
    OK(hipDeviceSynchronize());
    return data;
}

static int first(int* data) {
    int value = -1;
    OK(hipMemcpy(&value, data, 4, hipMemcpyDeviceToHost));
    return value;
}

static hipStream_t newStream() {
    hipStream_t stream;
    OK(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
    return stream;
}

static int* pinned() {
    int* host;
    OK(hipHostMalloc(&host, 256));
    memset(host, 0, 256);
    return host;
}

static hipGraphNode_t addNode(hipGraph_t graph, int* data, int amount, hipGraphNode_t* after) {
    void* arguments[] = {&data, &amount};
    hipKernelNodeParams parameters = {};
    parameters.func = (void*)add;
    parameters.gridDim = dim3(1);
    parameters.blockDim = dim3(64);
    parameters.kernelParams = arguments;
    hipGraphNode_t node;
    OK(hipGraphAddKernelNode(&node, graph, after, after ? 1 : 0, &parameters));
    return node;
}

static void graphs(bool ordered) {
    int* data = zeros();
    hipGraph_t graph;
    hipGraphExec_t executable;
    OK(hipGraphCreate(&graph, 0));
    hipGraphNode_t one = addNode(graph, data, 1, nullptr), two = addNode(graph, data, 10, ordered ? &one : nullptr);
    OK(hipGraphInstantiate(&executable, graph, nullptr, nullptr, 0));
    OK(hipGraphLaunch(executable, nullptr));
    hipKernelNodeParams parameters;
    OK(hipGraphKernelNodeGetParams(two, &parameters));
    EXPECT(*(int*)parameters.kernelParams[1] == 10 && parameters.blockDim.x == 64);
    *(int*)parameters.kernelParams[1] = 100;
    OK(hipGraphExecKernelNodeSetParams(executable, two, &parameters));
    OK(hipGraphLaunch(executable, nullptr));
    EXPECT(first(data) == 112);
    OK(hipGraphExecDestroy(executable));
    OK(hipGraphDestroy(graph));
}

static void captures() {
    int *data = zeros(), *spare;
    hipStream_t stream = newStream();
    hipGraph_t graph;
    hipGraphExec_t executable;
    OK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    EXPECT(hipStreamSynchronize(stream) == hipErrorStreamCaptureUnsupported);
    EXPECT(hipStreamEndCapture(stream, &graph) == hipErrorStreamCaptureInvalidated);

    OK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    OK(hipMallocAsync((void**)&spare, 256, stream));
    OK(hipMemsetD32Async(spare, 3, 64, stream));
    add<<<1, 64, 0, stream>>>(spare, 1);
    OK(hipMemcpyAsync(data, spare, 256, hipMemcpyDeviceToDevice, stream));
    OK(hipFreeAsync(spare, stream));
    OK(hipStreamEndCapture(stream, &graph));
    OK(hipGraphInstantiate(&executable, graph, nullptr, nullptr, 0));
    OK(hipGraphDestroy(graph));
    for (int round = 0; round < 2; round++) OK(hipGraphLaunch(executable, stream));
    OK(hipStreamSynchronize(stream));
    EXPECT(first(data) == 4);
    OK(hipGraphExecDestroy(executable));
}

static void memory() {
    count<<<1, 1>>>();
    OK(hipDeviceSynchronize());
    EXPECT(shared == 13);
    OK(hipDeviceReset());
    count<<<1, 1>>>();
    OK(hipDeviceSynchronize());
    EXPECT(shared == 19);

    std::vector<int> own(64, 1);
    OK(hipHostRegister(own.data(), 256, hipHostRegisterMapped));
    for (int round = 1; round <= 2; round++) {
        own[0] = 10 * round;
        add<<<1, 64>>>(own.data(), 2);
        OK(hipDeviceSynchronize());
        EXPECT(own[0] == 10 * round + 2 && own[63] == 1 + 2 * round);
    }
    hipPointerAttribute_t attributes;
    OK(hipPointerGetAttributes(&attributes, own.data() + 1));
    EXPECT(attributes.hostPointer == own.data() + 1 && !attributes.isManaged);
    OK(hipHostUnregister(own.data()));
    EXPECT(hipHostUnregister(own.data()) == hipErrorHostMemoryNotRegistered);
}

static void textures() {
    int *data = zeros(), *out = zeros();
    OK(hipMemsetD16(data + 3, -5, 2));
    hipResourceDesc resource = {hipResourceTypeLinear};
    resource.res.linear = {data, hipCreateChannelDesc<short2>(), 256};
    hipTextureDesc sampling = {};
    hipTextureObject_t texture;
    OK(hipCreateTextureObject(&texture, &resource, &sampling, nullptr));
    fetch<<<1, 1>>>(out, texture);
    EXPECT(first(out) == -5);
    OK(hipDestroyTextureObject(texture));
}

// The host never waits in HIP here, so the work has to start of its own accord.
static void polling() {
    int* flag = pinned();
    hipStream_t stream = newStream(), held = newStream();
    static std::atomic<bool> called;
    OK(hipStreamWaitValue32(held, flag, 1, hipStreamWaitValueEq, ~0u));
    OK(hipStreamAddCallback(held, [](hipStream_t, hipError_t, void*) { called = true; }, nullptr, 0));
    raise<<<1, 1, 0, stream>>>(flag);
    while (!__atomic_load_n(flag, __ATOMIC_ACQUIRE) || !called) std::this_thread::yield();
    OK(hipDeviceSynchronize());
    await<<<1, 1>>>(flag);
    __atomic_store_n(flag, 2, __ATOMIC_RELEASE);
    OK(hipDeviceSynchronize());
}

static void wildPointers() {
    int *data = zeros(), *wild = (int*)0x1230;
    EXPECT(hipMalloc((void**)wild, 4) == hipErrorInvalidValue);
    EXPECT(hipMemcpy(data, wild, 4, hipMemcpyHostToDevice) == hipErrorInvalidValue);
    EXPECT(hipMemcpy((void*)-8, data, 4, hipMemcpyDeviceToHost) == hipErrorInvalidValue);
    EXPECT(hipMemset(data, 0, -1) == hipErrorInvalidValue);
    EXPECT(hipFree(wild) == hipErrorInvalidValue);
    EXPECT(hipStreamSynchronize((hipStream_t)wild) == hipErrorInvalidHandle);
    EXPECT(hipLaunchKernel(wild, 1, 1, nullptr, 0, nullptr) == hipErrorInvalidDeviceFunction);
    EXPECT(hipLaunchKernel((void*)add, 1, 1, (void**)wild, 0, nullptr) == hipErrorInvalidValue);
    hipModule_t module;
    EXPECT(hipModuleLoadData(&module, "this is no code object, though it is long enough") == hipErrorInvalidImage);
    EXPECT(first(data) == 0);
}

int main(int, char** argv) {
    SCENE("right") {
        graphs(true);
        captures();
        memory();
        textures();
        polling();
        std::thread([] { EXPECT(first(zeros()) == 0); }).join();
    }
    SCENE("wild") wildPointers();
    SCENE("fork") {
        int* data = zeros();
        if (fork() == 0) {
            data = zeros();
            add<<<1, 64>>>(data, 2);
            exit(first(data));
        }
        int status;
        wait(&status);
        EXPECT(WEXITSTATUS(status) == 2 && first(data) == 0);
    }
    SCENE("assert") {
        puts("before");
        speak<<<1, 1>>>(12);
        EXPECT(hipDeviceSynchronize() == hipErrorAssert);
    }
    SCENE("clusters") {
        hipModule_t module;
        hipFunction_t function;
        OK(hipModuleLoad(&module, "clusters.hsaco"));
        OK(hipModuleGetFunction(&function, module, "clusters"));
        int *data = zeros(), found[6];
        void* arguments[] = {&data};
        OK(hipModuleLaunchKernel(function, atoi(argv[2]), 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
        if (hipMemcpy(found, data, sizeof found, hipMemcpyDeviceToHost) == hipSuccess)
            for (int each : found) printf("%d ", each);
    }
    SCENE("unsupported") {
        hipIpcMemHandle_t handle;
        for (int round = 0; round < 2; round++) EXPECT(hipIpcGetMemHandle(&handle, zeros()) == hipErrorNotSupported);
    }
    SCENE("use-after-free") {
        int* data = zeros();
        OK(hipFree(data));  // free
        add<<<1, 64>>>(data, 1);  // launch
    }
    SCENE("invalid-free") EXPECT(hipFree(zeros() + 1) == hipErrorInvalidValue);
    SCENE("bad-copy") EXPECT(hipMemcpy(zeros() + 1, zeros(), 256, hipMemcpyDefault) == hipErrorInvalidValue);
    SCENE("uninitialised-global") {
        int* data;
        OK(hipMalloc(&data, 256));
        add<<<1, 64>>>(data, 1);
        first(data);
    }
    SCENE("stream-race") graphs(false);
    SCENE("early-read") {
        int *host = pinned(), *data = zeros();
        hipStream_t stream = newStream();
        OK(hipMemcpyAsync(host, data, 256, hipMemcpyDeviceToHost, stream));
        EXPECT(*(volatile int*)host == 0);
        OK(hipStreamSynchronize(stream));
    }
    SCENE("early-write") {
        int* host = pinned();
        add<<<1, 64>>>(host, 1);
        host[5] = 9;
        OK(hipDeviceSynchronize());
    }
    SCENE("direction") {
        int host[64] = {};
        OK(hipMemcpy(zeros(), host, 256, hipMemcpyDeviceToHost));
    }
    SCENE("early-use") {
        int* data;
        OK(hipMallocAsync((void**)&data, 256, newStream()));
        OK(hipMemsetAsync(data, 0, 256, newStream()));
    }
    SCENE("chatter") for (int value = 0; value < 2; value++) speak<<<1, 1, 0, newStream()>>>(1);
    SCENE("leak") zeros();
}
