// Runs saxpy from the code object that its argument names. It declares what it calls, and so needs no HIP headers.
#include <stdio.h>

int hipMalloc(void **, size_t), hipMemcpy(void *, const void *, size_t, int);
int hipModuleLoad(void **, const char *), hipModuleGetFunction(void **, void *, const char *);
int hipModuleLaunchKernel(void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, void *, void **, void **);

enum { TO_DEVICE = 1, TO_HOST = 2 };

int main(int argc, char **argv) {
    int n = 4;
    float a = 2, values[] = {0, 1, 2, 3};
    void *module, *kernel, *data, *arguments[] = {&n, &a, &data, &data};
    if (argc != 2 || hipModuleLoad(&module, argv[1]) || hipModuleGetFunction(&kernel, module, "saxpy")
        || hipMalloc(&data, sizeof values) || hipMemcpy(data, values, sizeof values, TO_DEVICE)
        || hipModuleLaunchKernel(kernel, 1, 1, 1, 4, 1, 1, 0, NULL, arguments, NULL)
        || hipMemcpy(values, data, sizeof values, TO_HOST)) {
        puts("a HIP call failed");
        return 1;
    }
    printf("%g %g %g %g\n", values[0], values[1], values[2], values[3]);
}
