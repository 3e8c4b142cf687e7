#include <cstdio>

bool check_reduce(), check_scan(), check_select(), check_radix_sort(), check_merge_sort(), check_histogram();

static int failures;

static void report(const char *name, bool passed) {
    std::printf("%s %s\n", name, passed ? "passed" : "FAILED");
    failures += !passed;
}

int main() {
    report("reduce", check_reduce());
    report("scan", check_scan());
    report("select", check_select());
    report("radix sort", check_radix_sort());
    report("merge sort", check_merge_sort());
    report("histogram", check_histogram());
    return failures != 0;
}
