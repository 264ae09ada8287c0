/* Assertions that a declaration of ours agrees with the vendor's header. */
#pragma once

#define SAME_FUNCTION(name, result, parameters)                                                    \
    _Static_assert(__builtin_types_compatible_p(__typeof__(name), result parameters), #name);
#define SAME_CONSTANT(name, vendor_name, value)                                                    \
    _Static_assert((vendor_name) == (value), #vendor_name);
