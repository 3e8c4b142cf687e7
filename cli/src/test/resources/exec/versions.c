// Prints what differs between HIP's versions. It declares what it calls, and so needs no headers.
#include <stdio.h>

int hipGetDevicePropertiesR0600(void *, int), hipRuntimeGetVersion(int *), hipSetDevice(int), hipGetLastError(void);
int hipMalloc(void **, size_t), hipPointerGetAttributes(void *, void *);

int main(void) {
    int properties[368], attributes[8], version;
    void *memory;
    hipGetDevicePropertiesR0600(properties, 0);
    hipSetDevice(3);
    hipRuntimeGetVersion(&version);
    int error = hipGetLastError();
    hipMalloc(&memory, 16);
    printf("%s %d %d %d %d\n", (char *)(properties + 290), properties[77], version, error,
           hipPointerGetAttributes(attributes, &version));
}
