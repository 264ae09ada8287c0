#include "lib/sysman.h"

#include "lib/driver.h"

#include <stdlib.h>
#include <string.h>

/* There are two ways to start Sysman, and a process may use only one. zesInit() is the only way on
 * the `xe` kernel driver. The older way is to set this variable to 1 before zeInit(), after which
 * Sysman accepts ordinary device handles. */
#define OLDER_WAY "ZES_ENABLE_SYSMAN"

enum { MAX_DRIVERS = 8, MAX_CARDS = 64, MAX_DOMAINS = 32 };

/* The last four are younger than the headers that we may be built with, and are optional. */
static struct {
    SYMBOL_FIELD(zesDeviceGetProperties)
    SYMBOL_FIELD(zesDeviceEnumFrequencyDomains)
    SYMBOL_FIELD(zesFrequencyGetProperties)
    SYMBOL_FIELD(zesFrequencyGetState)
    ze_result_t (*init)(uint32_t flags);
    ze_result_t (*get_drivers)(uint32_t *count, zes_driver_handle_t *drivers);
    ze_result_t (*get_cards)(zes_driver_handle_t, uint32_t *count, zes_device_handle_t *cards);
    ze_result_t (*find)(zes_driver_handle_t, ze_device_uuid_t, zes_device_handle_t *card,
                        ze_bool_t *is_tile, uint32_t *tile);
} zes;

static const char FUNCTION_NAMES[] =
    "zesDeviceGetProperties zesDeviceEnumFrequencyDomains zesFrequencyGetProperties "
    "zesFrequencyGetState ?zesInit ?zesDriverGet ?zesDeviceGet ?zesDriverGetDeviceByUuidExp ";

static enum { NOT_STARTED, STARTED_BY_CALL, STARTED_BY_VARIABLE } start;

static bool is_older_way_chosen(void) {
    const char *value = getenv(OLDER_WAY);
    return value && strcmp(value, "1") == 0;
}

void bstore_sysman_init(void) {
    if (start != NOT_STARTED ||
        !bstore_load_optional_library(LEVEL_ZERO_FILES, FUNCTION_NAMES, &zes))
        return;
    bool has_call = zes.init && zes.get_drivers && zes.get_cards;
    if (!is_older_way_chosen() && has_call && zes.init(0) == ZE_RESULT_SUCCESS) {
        start = STARTED_BY_CALL;
        return;
    }
    setenv(OLDER_WAY, "1", false);
    if (is_older_way_chosen())
        start = STARTED_BY_VARIABLE;
}

/* Only the newest drivers can find a tile. With the others, the cards' own UUIDs are compared. */
static SysmanDevice find_in_driver(zes_driver_handle_t driver, ze_device_uuid_t uuid) {
    SysmanDevice found = {0};
    if (zes.find &&
        zes.find(driver, uuid, &found.handle, &found.is_tile, &found.tile) == ZE_RESULT_SUCCESS)
        return found;
    zes_device_handle_t cards[MAX_CARDS];
    uint32_t count = MAX_CARDS;
    if (zes.get_cards(driver, &count, cards) != ZE_RESULT_SUCCESS)
        count = 0;
    for (uint32_t i = 0; i < count; i++) {
        zes_device_properties_t card = {.stype = ZES_STRUCTURE_TYPE_DEVICE_PROPERTIES};
        if (zes.zesDeviceGetProperties(cards[i], &card) == ZE_RESULT_SUCCESS &&
            memcmp(&card.core.uuid, &uuid, sizeof uuid) == 0)
            return (SysmanDevice){.handle = cards[i]};
    }
    return (SysmanDevice){0};
}

SysmanDevice bstore_sysman_find(ze_device_handle_t device,
                                const ze_device_properties_t *properties) {
    if (start == STARTED_BY_VARIABLE)
        return (SysmanDevice){.handle = device,
                              .is_tile =
                                  (properties->flags & ZE_DEVICE_PROPERTY_FLAG_SUBDEVICE) != 0,
                              .tile = properties->subdeviceId};
    zes_driver_handle_t drivers[MAX_DRIVERS];
    uint32_t count = 0;
    if (start == NOT_STARTED || zes.get_drivers(&count, NULL) != ZE_RESULT_SUCCESS)
        return (SysmanDevice){0};
    count = count < MAX_DRIVERS ? count : MAX_DRIVERS;
    SysmanDevice found = {0};
    if (zes.get_drivers(&count, drivers) == ZE_RESULT_SUCCESS)
        for (uint32_t i = 0; i < count && !found.handle; i++)
            found = find_in_driver(drivers[i], properties->uuid);
    return found;
}

/* A device of several tiles is as slow as its slowest. A rate that is unknown is negative. */
static void keep_lowest(double *hertz, double megahertz) {
    if (megahertz > 0 && (*hertz <= 0 || megahertz * 1e6 < *hertz))
        *hertz = megahertz * 1e6;
}

void bstore_sysman_read_clocks(const SysmanDevice *device, DeviceClocks *clocks) {
    static const ThrottleBits REASONS[] = {
        {.bits = ZES_FREQ_THROTTLE_REASON_FLAG_AVE_PWR_CAP |
                 ZES_FREQ_THROTTLE_REASON_FLAG_BURST_PWR_CAP |
                 ZES_FREQ_THROTTLE_REASON_FLAG_CURRENT_LIMIT,
         .reason = THROTTLE_POWER},
        {.bits = ZES_FREQ_THROTTLE_REASON_FLAG_THERMAL_LIMIT, .reason = THROTTLE_THERMAL},
        {.bits = ZES_FREQ_THROTTLE_REASON_FLAG_PSU_ALERT, .reason = THROTTLE_BRAKE},
        {0},
    };
    zes_freq_handle_t domains[MAX_DOMAINS];
    uint32_t count = MAX_DOMAINS;
    if (zes.zesDeviceEnumFrequencyDomains(device->handle, &count, domains) != ZE_RESULT_SUCCESS)
        return;
    clocks->core_hz = clocks->memory_hz = 0;
    for (uint32_t i = 0; i < count; i++) {
        zes_freq_properties_t domain = {.stype = ZES_STRUCTURE_TYPE_FREQ_PROPERTIES};
        zes_freq_state_t now = {.stype = ZES_STRUCTURE_TYPE_FREQ_STATE};
        if (zes.zesFrequencyGetProperties(domains[i], &domain) != ZE_RESULT_SUCCESS)
            continue;
        bool is_of_other_tile =
            device->is_tile && domain.onSubdevice && domain.subdeviceId != device->tile;
        bool is_core = domain.type == ZES_FREQ_DOMAIN_GPU; /* others are for media engines */
        if (is_of_other_tile || !(is_core || domain.type == ZES_FREQ_DOMAIN_MEMORY) ||
            zes.zesFrequencyGetState(domains[i], &now) != ZE_RESULT_SUCCESS)
            continue;
        keep_lowest(is_core ? &clocks->core_hz : &clocks->memory_hz, now.actual);
        bstore_record_throttling(clocks, now.throttleReasons, REASONS);
    }
}
