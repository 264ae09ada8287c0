/* Your own Level Zero queue under bstore: make it on bstore_device_handle(), and name it with
 * bstore_use_queue(). For an immediate command list, give bstore_wait_with() a function instead.
 *
 *     cc -O2 -I"$BSTORE_INCLUDEDIR" level_zero.c -L"$BSTORE_LIBDIR" -lbstore -lze_loader -lm -o
 * level_zero */
#include <bstore.h>
#include <level_zero/ze_api.h>

#define CHECKED(call)                                                                              \
    do {                                                                                           \
        ze_result_t result = (call);                                                               \
        if (result != ZE_RESULT_SUCCESS) {                                                         \
            bstore_fail(state, "%s: error %#x", #call, result);                                    \
            return;                                                                                \
        }                                                                                          \
    } while (0)

static void fill(bstore_state *state) {
    size_t bytes = (size_t)bstore_int(state, "mib") << 20;
    const int pattern = 7;
    ze_device_handle_t device = bstore_device_handle(state);
    ze_driver_handle_t driver = NULL;
    ze_context_handle_t context = NULL;
    ze_command_queue_handle_t queue = NULL;
    ze_command_list_handle_t list = NULL;
    int *values = NULL;
    CHECKED(zeDriverGet(&(uint32_t){1}, &driver));
    CHECKED(zeContextCreate(driver, &(ze_context_desc_t){.stype = ZE_STRUCTURE_TYPE_CONTEXT_DESC},
                            &context));
    CHECKED(zeCommandQueueCreate(
        context, device, &(ze_command_queue_desc_t){.stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC},
        &queue));
    CHECKED(zeCommandListCreate(
        context, device, &(ze_command_list_desc_t){.stype = ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC},
        &list));
    CHECKED(zeMemAllocHost(
        context, &(ze_host_mem_alloc_desc_t){.stype = ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC}, bytes,
        64, (void **)&values));
    CHECKED(zeCommandListAppendMemoryFill(list, values, &pattern, sizeof pattern, bytes, NULL, 0,
                                          NULL));
    CHECKED(zeCommandListClose(list));

    bstore_use_queue(state, queue);
    while (bstore_keep_running(state)) {
        bstore_wait(state); /* a list may not be submitted again while it runs */
        CHECKED(zeCommandQueueExecuteCommandLists(queue, 1, &list, NULL));
    }

    int last = values[bytes / sizeof *values - 1];
    bstore_check(state, last == pattern, "the last value is %d, not %d", last, pattern);
    zeCommandListDestroy(list);
    zeCommandQueueDestroy(queue);
    zeMemFree(context, values);
    zeContextDestroy(context);
}

int main(int argc, char **argv) {
    bstore_benchmark *benchmark = bstore_add("fill", fill);
    bstore_backends(benchmark, "level_zero");
    bstore_size_axis(benchmark, "mib", "1", "128");
    return bstore_main(argc, argv);
}
