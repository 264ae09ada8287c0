/* The table of back ends. */
#pragma once

const char *const *backend_names(void);
const char *const *backend_mask_variables(void);
